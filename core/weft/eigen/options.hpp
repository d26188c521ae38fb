#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <weft/dense/array_view.hpp>
#include <weft/krylov/options.hpp>

namespace weft {

/// A pair has converged when `norm2(A x - value B x)` is at most `rtol * |value| * norm2(B x)`,
/// with each row divided by the root of B's diagonal entry. An eigenvalue that is zero, or nearly
/// so, is measured by the others.
template <Value T, ExecutionSpace Space>
struct EigenOptions {
  bool largest = false;  ///< Whether to find the largest eigenvalues, and not the smallest.
  /// `default_rtol` stands for 1e-6 in double precision and 1e-4 in single, or up to 1e-3 where
  /// rounding allows no less.
  double rtol = default_rtol;
  std::int64_t max_iterations = 10'000;
  /// The eigenvectors are sought orthogonal to these columns under B, such as ones that are known.
  std::optional<DenseMatrixView<const T, Space>> constraints = {};
  /// Gets the count of iterations so far, how many pairs have converged, and the largest relative
  /// residual. It returns false to cancel.
  std::function<bool(std::int64_t iterations, std::int64_t converged, double residual)> monitor =
      {};
};

/// A search that doesn't converge is a result, not an error.
struct EigenResult {
  SolveStatus status = SolveStatus::converged;
  std::int64_t iterations = 0;
  /// In ascending order, as the columns of X are. After `breakdown` or `not_finite` they are NaN,
  /// and X is unchanged.
  std::vector<double> values = {};
  /// For each pair, the relative residual that the test takes.
  std::vector<double> residuals = {};
  /// Why it didn't converge, in words. The text is static.
  std::string_view message = {};
  // `eigs` alone fills these in.
  std::string_view precond = {};  ///< "amg" or "none"
  double shift = 0;               ///< The multigrid was that of A - shift B.

  [[nodiscard]] bool converged() const noexcept { return status == SolveStatus::converged; }
};

}  // namespace weft
