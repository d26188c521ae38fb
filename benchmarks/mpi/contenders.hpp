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

}  // namespace bench::distributed
