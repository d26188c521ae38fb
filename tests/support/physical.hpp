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
