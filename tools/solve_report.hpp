// What `solve` reports, in one process or on several ranks.
#pragma once

#include <cstdint>
#include <vector>

#include <weft/weft.hpp>

#include "command.hpp"

namespace command {

using Results = std::vector<weft::SolveResult>;

/// The first column that has failed, or else the one with the largest residual.
[[nodiscard]] const weft::SolveResult& worst_of(const Results& results);

template <class T, class Space>
void report_method(const weft::SolveResult& result, const weft::LinearOperator<T, Space>& M,
                   Report& report) {
  report.add("space", Space::name);
  report.add("format", result.format);
  report.add("solver", result.solver);
  report.add("precond", result.precond);
  if (const auto* factors = M.template target<weft::Ic0<T, Space>>())
    report.add("shift", factors->shift());
  if (const auto* multigrid = M.template target<weft::Multigrid<T, Space>>()) {
    const weft::MultigridDescription description = multigrid->describe();
    report.add("levels", static_cast<std::int64_t>(description.levels.size()));
    report.add("operator_complexity", description.operator_complexity);
  }
}

/// It also writes the history that the request names.
void report_outcome(const Request& request, const Results& results, Report& report);

}  // namespace command
