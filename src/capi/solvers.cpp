// The C interface's solves, preconditioners and eigenvalues.
#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "handles.hpp"

namespace weft::capi {
namespace {

SolverOptions parsed(const char* text) { return parse_solver_options(text != nullptr ? text : ""); }

weft_hints or_none(const weft_hints* hints) { return hints != nullptr ? *hints : weft_hints{}; }

template <std::size_t Size>
void put(char (&field)[Size], std::string_view text) {
  field[text.copy(field, Size - 1)] = '\0';
}

weft_result result_of(const SolveResult& from) {
  weft_result to{from.converged() ? 1 : 0,
                 from.iterations,
                 from.residual,
                 from.inconsistency,
                 {},
                 {},
                 {},
                 {},
                 {}};
  put(to.status, to_string(from.status));
  put(to.solver, from.solver);
  put(to.precond, from.precond);
  put(to.reason, from.reason);
  put(to.advice, from.advice.empty() && from.inconsistency > 0 ? from.message : from.advice);
  return to;
}

weft_status conclude(const std::vector<SolveResult>& found, weft_result* results) {
  if (results != nullptr) std::ranges::transform(found, results, result_of);
  const auto failed = std::ranges::find(found, false, &SolveResult::converged);
  if (failed == found.end()) return WEFT_SUCCESS;
  return report(WEFT_NOT_CONVERGED, failed->solver + " didn't converge: " + failed->advice);
}

/// Throws ArgumentError for an option that isn't rtol or max-iters.
SolverOptions eigen_options(const char* text) {
  const std::string given =
      detail::message("max-iters=", EigenOptions<double, Serial>{}.max_iterations, " ",
                      text != nullptr ? text : "");
  SolverOptions options = parse_solver_options(given);
  for (std::size_t end = 0; (end = given.find('=', end + 1)) != std::string::npos;) {
    const std::size_t begin = given.find_last_of(" \t\r\n", end) + 1;
    const std::string name = given.substr(begin, end - begin);
    if (name != "rtol" && name != "max-iters" && name != "max_iters")
      detail::fail<ArgumentError>("eigs has no option '", name,
                                  "'; its options are rtol, max-iters");
  }
  return options;
}

}  // namespace
}  // namespace weft::capi

using namespace weft::capi;

weft_status weft_solve(const weft_matrix* A, const char* options, const weft_hints* hints,
                       std::int64_t count, const void* B, void* X, weft_result* results) {
  return guarded([&] {
    return conclude(given(A, "A").together([&] {
      return A->solver(parsed(options), or_none(hints), weft_purpose::one_solve)
          ->solve(count, B, X);
    }),
                    results);
  });
}

weft_status weft_solver_create(const weft_matrix* A, const char* options, const weft_hints* hints,
                               weft_solver** solver) {
  return create(solver, [&] {
    return given(A, "A").together(
        [&] { return A->solver(parsed(options), or_none(hints), weft_purpose::many_solves); });
  });
}

weft_status weft_solver_solve(weft_solver* solver, std::int64_t count, const void* B, void* X,
                              weft_result* results) {
  return guarded([&] {
    return conclude(given(solver, "solver").together([&] { return solver->solve(count, B, X); }),
                    results);
  });
}

weft_status weft_solver_update_values(weft_solver* solver, const weft_matrix* A) {
  return guarded(
      [&] { given(solver, "solver").together([&] { solver->update_values(given(A, "A")); }); });
}

void weft_solver_destroy(weft_solver* solver) { delete solver; }

weft_status weft_preconditioner_create(const weft_matrix* A, const char* options,
                                       const weft_hints* hints, weft_preconditioner** M) {
  return create(M, [&] {
    return given(A, "A").together([&] {
      weft::SolverOptions wanted = parsed(options);
      if (wanted.precond.empty()) wanted.precond = "amg";
      wanted.restricted =
          wanted.restricted.value_or(false);  // the caller's method may need symmetry
      return std::make_unique<weft_preconditioner>(weft_preconditioner{
          A->solver(std::move(wanted), or_none(hints), weft_purpose::preconditioner)});
    });
  });
}

weft_status weft_preconditioner_apply(weft_preconditioner* M, const void* r, void* z) {
  return guarded([&] { given(M, "M").solver->precondition(r, z); });
}

weft_status weft_preconditioner_update_values(weft_preconditioner* M, const weft_matrix* A) {
  return guarded(
      [&] { given(M, "M").solver->together([&] { M->solver->update_values(given(A, "A")); }); });
}

void weft_preconditioner_destroy(weft_preconditioner* M) { delete M; }

weft_status weft_eigs(const weft_matrix* A, const weft_matrix* B, int largest, const char* options,
                      const weft_hints* hints, std::int64_t count, double* values, void* X,
                      weft_result* result) {
  return guarded([&] {
    const weft::EigenResult found = given(A, "A").together([&] {
      weft::detail::check_pointer("weft_eigs", "values", values, count);
      return A->eigs(B, largest != 0, eigen_options(options), or_none(hints), count, X);
    });
    std::ranges::copy(found.values, values);
    return conclude({{.status = found.status,
                      .iterations = found.iterations,
                      .residual = found.residuals.empty() ? 0 : std::ranges::max(found.residuals),
                      .solver = "lobpcg",
                      .precond = std::string(found.precond),
                      .advice = std::string(found.message)}},
                    result);
  });
}
