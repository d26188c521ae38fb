#include "solve_report.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "history.hpp"
#include "outputs.hpp"

namespace command {
namespace {

void report_columns(const Results& results, Report& report) {
  std::vector<Record> rows;
  for (const weft::SolveResult& result : results) {
    rows.push_back({{"column", static_cast<std::int64_t>(rows.size() + 1)},
                    {"solver", result.solver},
                    {"precond", result.precond},
                    {"status", to_string(result.status)},
                    {"iterations", result.iterations},
                    {"residual", without_nan_sign(result.residual)}});
  }
  report.add_table("columns", std::move(rows));
}

}  // namespace

const weft::SolveResult& worst_of(const Results& results) {
  const auto failed = std::ranges::find(results, false, &weft::SolveResult::converged);
  return failed != results.end()
             ? *failed
             : *std::ranges::max_element(results, {}, &weft::SolveResult::residual);
}

void report_outcome(const Request& request, const Results& results, Report& report) {
  const weft::SolveResult& worst = worst_of(results);
  report.add("status", to_string(worst.status));
  report.add("iterations", worst.iterations);
  report.add("residual", without_nan_sign(worst.residual));
  if (results.size() > 1) report_columns(results, report);
  save_history(request.history, request.matrix + ": " + worst.solver + " with " + worst.precond,
               worst.history);
  if (!worst.converged()) {
    const bool lacks_null_space = worst.advice.ends_with("null space");
    report.fail(
        worst.solver + " didn't converge" +
        (results.size() > 1 ? " in column " + std::to_string(&worst - results.data() + 1) : "") +
        ": " + with_flags(worst.advice) +
        (lacks_null_space ? ", as by --null-space constant" : ""));
  }
}

}  // namespace command
