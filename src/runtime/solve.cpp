#include <weft/solvers/solve.hpp>

#include <cmath>

namespace weft {

const char* to_string(SolveStatus status) noexcept {
  switch (status) {
    case SolveStatus::converged: return "converged";
    case SolveStatus::iteration_limit: return "iteration_limit";
    case SolveStatus::breakdown: return "breakdown";
    case SolveStatus::not_finite: return "not_finite";
  }
  return "unknown";
}

void detail::check_options(const char* op, const SolveOptions& options) {
  const auto check_tolerance = [&](const char* name, double value) {
    if (!std::isfinite(value) || value < 0) {
      fail<ArgumentError>(op, ": ", name, " is ", value, ", but must be finite and at least 0");
    }
  };
  check_tolerance("rtol", options.rtol);
  check_tolerance("atol", options.atol);
  if (options.max_iterations < 0) {
    fail<ArgumentError>(op, ": max_iterations is ", options.max_iterations, "; the least is 0");
  }
}

}  // namespace weft
