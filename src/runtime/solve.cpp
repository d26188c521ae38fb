#include <weft/solvers/solve.hpp>

#include <weft/detail/system.hpp>

namespace weft {

const char* to_string(SolveStatus status) noexcept {
  switch (status) {
    case SolveStatus::converged: return "converged";
    case SolveStatus::iteration_limit: return "iteration_limit";
    case SolveStatus::breakdown: return "breakdown";
    case SolveStatus::not_finite: return "not_finite";
    case SolveStatus::cancelled: return "cancelled";
  }
  return "unknown";
}

void detail::check_options(const char* op, const SolveOptions& options) {
  check_not_negative(op, "rtol", options.rtol);
  check_not_negative(op, "atol", options.atol);
  check_at_least(op, "max_iterations", options.max_iterations, 0);
  check_at_least(op, "restart", options.restart, 1);
  check_at_least(op, "monitor_interval", options.monitor_interval, 1);
}

}  // namespace weft
