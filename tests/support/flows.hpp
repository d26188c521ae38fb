// Saddle points for the tests of solvers and preconditioners.
#pragma once

#include <map>
#include <vector>

#include "support/systems.hpp"

namespace test {

/// Flow through n x n cells of a staggered grid, which is open at the top and on the right. Each
/// cell has two velocities, and then its pressure. The velocities' block is a Laplacian times
/// `viscosity`, plus `drag`.
inline HostCsr<double> stokes(int n, double viscosity = 1, double drag = 0) {
  std::vector<std::map<int, double>> rows(std::size_t{3} * n * n);
  const auto link = [&](int i, int j, double value) { rows[i][j] = rows[j][i] = value; };
  for (int cell = 0; cell < n * n; ++cell) {
    const bool has_before[] = {cell % n > 0, cell >= n};
    const int before[] = {cell - 1, cell - n};
    for (const int axis : {0, 1}) {
      const int own = 3 * cell + axis;
      link(own, own, 4 * viscosity + drag);
      link(own, 3 * cell + 2, -1);
      if (has_before[axis]) link(3 * before[axis] + axis, 3 * cell + 2, 1);
      for (const int along : {0, 1}) {
        if (has_before[along]) link(own, 3 * before[along] + axis, -viscosity);
      }
    }
  }
  HostCsr<double> a{.cols = std::ssize(rows)};
  for (const auto& row : rows) {
    for (const auto& [column, value] : row) a.add(column, value);
    a.end_row();
  }
  return a;
}

}  // namespace test
