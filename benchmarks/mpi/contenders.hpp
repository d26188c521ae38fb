#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "distributed_poisson/poisson.hpp"

namespace bench::distributed {

/// `iterate(count)` takes that many iterations of Jacobi-CG from x = 0 with b = 1, and returns
/// `norm2(x)`.
struct Solver {
  std::string name;
  std::function<double(std::int64_t)> iterate;
};

/// PETSc's with the residual that weft tests, and with the natural norm, which saves it a pass.
std::vector<Solver> petsc_solvers(const GlobalRows& rows, std::int64_t first);

/// `solve(x)` sets a multigrid up, solves from x = 0 to 1e-8, and returns the iterations.
struct WholeSolver {
  std::string name;
  std::function<std::int64_t(weft::VectorView<double, weft::Serial> x)> solve;
};

/// hypre's BoomerAMG in three settings, and GAMG. `coordinates` are this rank's, or empty.
std::vector<WholeSolver> petsc_multigrids(const GlobalRows& rows, std::int64_t first,
                                          weft::VectorView<const double, weft::Serial> b,
                                          bool is_symmetric,
                                          weft::VectorView<const double, weft::Serial> coordinates);

}  // namespace bench::distributed
