// Problems for multigrid, and a solve that must have Serial's bits.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "support/physical.hpp"

namespace test {

/// Solves from zero with `Multigrid(A, more...)`, on the suite's space and on Serial. Returns the
/// result, after checking that it converged, and that both have the same levels and bits.
template <class T, class... More>
Solved<T> by_multigrid(Method method, const HostCsr<T>& a, const std::vector<T>& b,
                       const More&... more) {
  const auto A = a.on_space();
  weft::Multigrid M(A, more...);
  weft::Multigrid reference(a.view(), more...);
  const auto shape = [](const weft::MultigridDescription& described) {
    std::vector<std::int64_t> counts;
    for (const auto& level : described.levels)
      counts.insert(counts.end(), {level.rows, level.entries});
    return counts;
  };
  EXPECT_EQ(shape(M.describe()), shape(reference.describe()));
  auto found = solved(method, space(), A, b, {.max_iterations = 200}, M);
  found.expect_same_as(
      solved(method, weft::Serial{}, a.view(), b, {.max_iterations = 200}, reference));
  EXPECT_EQ(found.result.status, SolveStatus::converged);
  return found;
}

/// The iterations that find a known x, which it checks.
template <class T, class... More>
std::int64_t multigrid_iterations(Method method, const HostCsr<T>& a, const More&... more) {
  std::vector<T> x(a.rows());
  for (int i = 0; i < a.rows(); ++i) x[i] = number<T>(1 + i % 7 / 8.0, i % 3);
  const auto found = by_multigrid(method, a, times(a, x), more...);
  double error = 0;
  for (int i = 0; i < a.rows(); ++i)
    error = std::max<double>(error, abs(weft::Complex<weft::RealOf<T>>(found.x[i] - x[i])));
  EXPECT_LT(error, is_single<T> ? 1e-2 : 1e-4);
  return found.result.iterations;
}

template <class T>
HostCsr<T> scaled_by(HostCsr<T> a, double factor) {
  for (T& value : a.values) value = value * number<T>(factor, 0);
  return a;
}

/// Springs between the nodes of a jittered lattice, along its edges and the diagonals of its faces.
/// The first layer of nodes is tied down.
struct Truss {
  Truss(int axes, int length, int side)
      : coordinates(weft::Serial{}, {std::int64_t{length} * side * (axes == 3 ? side : 1), axes}) {
    const int nodes = static_cast<int>(coordinates.rows()), layer = nodes / length;
    const auto place = [&](int node, int axis) {
      return axis == 0 ? node / layer : axis == 1 ? node % side : node % layer / side;
    };
    for (int k = 0; k < nodes * axes; ++k)
      coordinates(k / axes, k % axes) = place(k / axes, k % axes) + k * 7 % 11 / 50.0;
    std::vector<int> rows, columns;
    std::vector<double> values;
    const auto add = [&](int i, int j, double value) {
      rows.push_back(i), columns.push_back(j), values.push_back(value);
    };
    for (int u = 0; u < nodes; ++u) {
      for (int v = std::max(u - 2 * layer, 0); v < std::min(u + 2 * layer, nodes); ++v) {
        int squared = 0;
        for (int axis = 0; axis < axes; ++axis)
          squared += (place(u, axis) - place(v, axis)) * (place(u, axis) - place(v, axis));
        for (int k = 0; k < axes * axes && squared > 0 && squared <= 2; ++k) {
          const int p = k / axes, q = k % axes;
          const double value = 1e9 * ((coordinates(u, p) - coordinates(v, p)) *
                                      (coordinates(u, q) - coordinates(v, q)));
          add(u * axes + p, u * axes + q, value), add(u * axes + p, v * axes + q, -value);
        }
      }
    }
    for (int i = 0; i < layer * axes; ++i) add(i, i, 1e30);
    const int n = nodes * axes;
    const auto A = weft::csr_from_triplets(n, n, weft::view_of(rows), weft::view_of(columns),
                                           weft::view_of(values));
    a = {A.cols(), to_host(A.offsets()), to_host(A.columns()), to_host(A.values())};
  }

  weft::DenseMatrix<double, weft::Serial> coordinates;
  HostCsr<> a;
};

}  // namespace test
