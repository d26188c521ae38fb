#include <weft/impl/generic/solver/costs.hpp>

#include <algorithm>

namespace weft::detail {
namespace {

constexpr double nanosecond = 1e-9;

double rows_of(const Problem& problem) { return static_cast<double>(problem.rows); }
double entries_of(const Problem& problem) { return static_cast<double>(problem.entries); }

double matrix_bytes(const Problem& problem) {
  return entries_of(problem) * static_cast<double>(problem.value_bytes + 4) + 4 * rows_of(problem);
}

}  // namespace

double iteration_seconds(const Problem& problem, const Pairing& pairing) {
  const double product = 0.5 * entries_of(problem) + rows_of(problem);
  const double preconditioner = pairing.has_multigrid()   ? 6 * product
                                : pairing.is_incomplete() ? 2 * product + 10 * rows_of(problem)
                                                          : 0;
  const double vectors =
      pairing.solver == "gmres" ? 3 + 0.3 * static_cast<double>(pairing.restart) : 3;
  const double step = product + preconditioner + vectors * rows_of(problem);
  return nanosecond * step * (pairing.solver == "bicgstab" ? 2 : 1) * (problem.is_complex ? 3 : 1);
}

double analysis_seconds(const Problem& problem) {
  return 0.04 + nanosecond * (50 * entries_of(problem) + 500 * rows_of(problem));
}

double factor_seconds(const Problem& problem, const FactorCost& cost) {
  return nanosecond * (0.05 * cost.flops + 20 * cost.entries) * (problem.is_complex ? 2 : 1);
}

double attempt_bytes(const Problem& problem, const Pairing& pairing) {
  const std::int64_t bases = pairing.precond == "none" ? 1 : 2;
  const std::int64_t vectors = pairing.solver == "gmres"
                                   ? bases * std::min(pairing.restart, problem.rows) + 9
                               : pairing.solver == "cg" ? 11
                                                        : 15;
  const double copies = pairing.has_multigrid() ? 5 : pairing.precond == "ilu" ? 8 : 1;
  return copies * matrix_bytes(problem) +
         static_cast<double>(vectors * problem.value_bytes) * rows_of(problem);
}

double column_bytes(const Problem& problem) {
  return 24 * static_cast<double>(problem.value_bytes) * rows_of(problem);
}

double least_factor_bytes(const Problem& problem) { return 5 * matrix_bytes(problem); }

std::int64_t direct_budget(const Problem& problem, const SolverOptions& options) {
  if (!options.max_memory_bytes) return options.max_direct_bytes;
  const auto taken =
      static_cast<std::int64_t>(attempt_bytes(problem, {"gmres", "direct", direct_restart}));
  return std::clamp<std::int64_t>(*options.max_memory_bytes - taken, 0, options.max_direct_bytes);
}

}  // namespace weft::detail
