// What to tell the caller of a solve that has failed.
#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <weft/impl/generic/solver/plan.hpp>

namespace weft::detail {

std::string advice(const Problem& problem, const SolverOptions& options, const SolveResult& failure,
                   const std::vector<std::string>& refused) {
  using enum SolveStatus;
  const std::string &solver = failure.solver, &precond = failure.precond;
  std::string cause(failure.message);
  if (failure.status == cancelled) return cause;
  if (solver == "lsmr")
    return failure.status == iteration_limit ? "try a larger `max-iters` or `rtol`" : cause;

  const bool is_hermitian = solver == "cg" || solver == "fcg" || solver == "minres";
  const bool needs_symmetry = is_hermitian || precond.starts_with("ic") || precond == "chebyshev";
  if (needs_symmetry && !problem.study.is_hermitian() && std::isfinite(failure.residual)) {
    const char* property = problem.is_complex ? "Hermitian" : "symmetric";
    return message(is_hermitian ? "it" : precond, " needs a ", property,
                   " matrix, and this is not ", property, " (see row ",
                   problem.study.asymmetric_row + 1, ", column ",
                   problem.study.asymmetric_column + 1,
                   "); if its file lists one triangle, say so in the banner, or "
                   "else try `solver=bicgstab` `precond=ilu0`");
  }
  const bool is_unexplained = failure.status != singular && failure.status != not_finite &&
                              failure.status != precision_limit;
  if (problem.is_singular && is_unexplained)
    return "A is singular to working precision; for a least squares solution, try `solver=lsmr`";
  switch (failure.status) {
    case iteration_limit: {
      const std::string stronger = is_hermitian ? "ic0" : "ilu0";
      const std::string next = precond == stronger ? "jacobi" : stronger;
      std::string text = "try a larger `max-iters` or `rtol`";
      if (std::ranges::count(refused, next) == 0 && (next == "ilu0" || problem.is_one_signed()))
        text += ", or `precond=" + next + "`";
      if (solver != "cg")
        text += solver == "gmres" ? ", or a larger `restart`" : ", or `solver=gmres`";
      return text;
    }
    case not_finite: return cause + "; look for one in the inputs, or scale the system";
    case singular:
      if (options.null_space.bases) return cause;
      if (!problem.is_one_signed())
        return cause + "; check for an empty row, or that what flows into an enclosure flows out";
      return cause +
             "; check the boundary conditions, and for a pure Neumann problem that b sums to 0, or "
             "give A's null space";
    case precision_limit:
      // Where rounding may hide an error, a looser tolerance would only hide it too.
      if (!cause.starts_with("rounding allows")) return cause;
      if (failure.residual > 1e-2) return cause + "; A's rows may differ too far in scale";
      return message(cause, ", so x is as accurate as it can be; to accept it, try `rtol=",
                     std::pow(10, std::ceil(std::log10(2 * failure.residual))), "`");
    default:
      if (options.solver.empty() && options.precond.empty()) return cause;
      return cause +
             (solver == "cg" ? "; try `solver=gmres`" : "; try no `solver` and no `precond`");
  }
}

}  // namespace weft::detail
