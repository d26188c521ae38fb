// Textbook systems, whose solutions are known on paper.
#pragma once

#include <cstdint>
#include <vector>

#include "support/systems.hpp"

namespace test {

/// A bar of `n` nodes and elements k [1 -1; -1 1], with `ends` added at both ends of its diagonal.
template <class T = double>
HostCsr<T> bar(int n, double k = 1, double ends = 0) {
  const auto diagonal = [=](int i) { return number<T>(i % (n - 1) == 0 ? k + ends : 2 * k, 0); };
  return tridiagonal<T>(n, number<T>(-k, 0), diagonal, number<T>(-k, 0));
}

/// The five-point stencil on a square, which by default is the Laplacian.
template <class T = double>
HostCsr<T> five_point(int side, double centre = 4, double before = -1, double after = -1) {
  HostCsr<T> a{.cols = std::int64_t{side} * side};
  for (int i = 0; i < side * side; ++i) {
    if (i >= side) a.add(i - side, number<T>(before, 0));
    if (i % side > 0) a.add(i - 1, number<T>(before, 0));
    a.add(i, number<T>(centre, 0));
    if (i % side < side - 1) a.add(i + 1, number<T>(after, 0));
    if (i < side * (side - 1)) a.add(i + side, number<T>(after, 0));
    a.end_row();
  }
  return a;
}

/// Finite volumes on a square, with a conductivity `k(x, y)` that is `along_y` times as high in y.
/// The side y = 0 is held at zero by links of that `grounding`, and the others are insulated.
template <class T = double, class Conductivity>
HostCsr<T> diffusion(int side, Conductivity k, double grounding = 1, double along_y = 1) {
  HostCsr<T> a{.cols = std::int64_t{side} * side};
  for (int i = 0; i < side * side; ++i) {
    const int x = i % side, y = i / side;
    const auto link = [&](int u, int v) -> double {
      if (u < 0 || u >= side || v < 0 || v >= side) return 0;
      return (v != y ? along_y : 1) * std::min<double>(k(x, y), k(u, v));
    };
    const double links[] = {link(x, y - 1), link(x - 1, y), 0, link(x + 1, y), link(x, y + 1)};
    const int steps[] = {-side, -1, 0, 1, side};
    for (int j = 0; j < 5; ++j) {
      if (links[j] != 0) a.add(i + steps[j], number<T>(-links[j], 0));
      if (j == 2)
        a.add(i,
              number<T>(links[0] + links[1] + links[3] + links[4] + (y == 0 ? grounding : 0), 0));
    }
    a.end_row();
  }
  return a;
}

/// The Laplacian of a square with no side held, whose null vector is the constant.
template <class T = double>
HostCsr<T> neumann(int side) {
  return diffusion<T>(side, [](int x, int y) { return 1 + (x + 2 * y) % 3 / 10.0; }, 0);
}

/// The matrices along the diagonal of one.
template <class T>
HostCsr<T> side_by_side(const std::vector<HostCsr<T>>& parts) {
  HostCsr<T> all;
  for (const auto& a : parts) {
    for (int i = 0; i < a.rows(); ++i) {
      for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
        all.add(all.cols + a.columns[k], a.values[k]);
      all.end_row();
    }
    all.cols += a.cols;
  }
  return all;
}

/// `n` values, of which all but the first and the last are zero.
inline std::vector<double> at_ends(int n, double first, double last) {
  std::vector<double> values(n);
  values.front() = first;
  values.back() = last;
  return values;
}

inline std::vector<double> straight_line(int n, double first, double last) {
  std::vector<double> values(n);
  for (int i = 0; i < n; ++i) values[i] = first + (last - first) * i / (n - 1);
  return values;
}

template <class T>
std::vector<T> times(const HostCsr<T>& a, const std::vector<T>& x) {
  std::vector<T> y(a.rows());
  weft::spmv(a.view(), weft::view_of(x), weft::view_of(y));
  return y;
}

inline auto near(const std::vector<double>& expected, double error) {
  return testing::Pointwise(testing::DoubleNear(error), expected);
}

}  // namespace test
