// The names and messages of the solve statuses, and the checks of `SolveOptions`.
#include <weft/krylov/options.hpp>

#include <weft/krylov/detail/system.hpp>

namespace weft {

const char* to_string(SolveStatus status) noexcept {
  switch (status) {
    case SolveStatus::converged: return "converged";
    case SolveStatus::iteration_limit: return "iteration_limit";
    case SolveStatus::breakdown: return "breakdown";
    case SolveStatus::not_finite: return "not_finite";
    case SolveStatus::cancelled: return "cancelled";
    case SolveStatus::diverged: return "diverged";
    case SolveStatus::stagnated: return "stagnated";
    case SolveStatus::singular: return "singular";
    case SolveStatus::precision_limit: return "precision_limit";
  }
  return "unknown";
}

const char* detail::explain(SolveStatus status, const char* breakdown, bool is_single) noexcept {
  switch (status) {
    case SolveStatus::converged: return "";
    case SolveStatus::iteration_limit: return "the limit of iterations came first";
    case SolveStatus::breakdown: return breakdown;
    case SolveStatus::not_finite: return "an Inf or NaN was in the input, or arose";
    case SolveStatus::cancelled: return "the monitor cancelled the solve";
    case SolveStatus::diverged:
      return "the residual grew without bound: the method or the preconditioner doesn't suit A";
    case SolveStatus::stagnated:
      return "the residual stopped falling: the method or the preconditioner is too weak for A, "
             "or the system has no solution";
    case SolveStatus::singular:
      return is_single
                 ? "A looks singular in single precision: b is inconsistent with it, or it needs "
                   "double"
                 : "A looks singular and b inconsistent with it, so that there is no solution";
    case SolveStatus::precision_limit: return "rounding allows no more progress";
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
