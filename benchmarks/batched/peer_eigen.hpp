#pragma once

#include <cstdint>

namespace bench {

/// Solves `count` column-major systems by Eigen's LU of a fixed size, which must be one of
/// `batch_sizes`.
void eigen_solve(int n, std::int64_t count, const double* A, const double* b, double* x);

}  // namespace bench
