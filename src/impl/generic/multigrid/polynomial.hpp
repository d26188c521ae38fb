#pragma once

#include <cstdint>
#include <vector>

namespace weft::detail::multigrid {

/// The coefficients of q, from the constant one up, for the smoother x += q(W A) W r. It equals
/// `sweeps` Jacobi steps. Their weights are Chebyshev's if the spectrum is real, and otherwise
/// equal.
[[nodiscard]] std::vector<double> smoothing_polynomial(std::int64_t sweeps, bool has_real_spectrum);

}  // namespace weft::detail::multigrid
