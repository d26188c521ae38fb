// A fixed model of time and memory, by which a solve weighs its choices. Times are seconds on one
// nominal core, whatever the space. Nothing is measured, so a choice never varies.
#pragma once

#include <cstdint>

#include <weft/impl/generic/solver/plan.hpp>

namespace weft::detail {

[[nodiscard]] double iteration_seconds(const Problem& problem, const Pairing& pairing);
/// Of the ordering and the symbolic phase. A fixed part keeps a solve that is quick anyway from
/// loading SuiteSparse, and from giving up bits that are the same on every machine.
[[nodiscard]] double analysis_seconds(const Problem& problem);
[[nodiscard]] double factor_seconds(const Problem& problem, const FactorCost& cost);

/// Of A, the vectors and the preconditioner. The direct solver has a budget of its own.
[[nodiscard]] double attempt_bytes(const Problem& problem, const Pairing& pairing);
/// Of each right-hand side that is solved together with others.
[[nodiscard]] double column_bytes(const Problem& problem);
/// What factors take even with no fill.
[[nodiscard]] double least_factor_bytes(const Problem& problem);
[[nodiscard]] std::int64_t direct_budget(const Problem& problem, const SolverOptions& options);

}  // namespace weft::detail
