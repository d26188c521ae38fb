#include "plan.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace command {
namespace {

double conj(double x) { return x; }

template <class Matrix>
Traits study(const Matrix& A) {
  using std::abs;
  using T = typename Matrix::value_type;
  const auto* columns = A.columns().data();
  const auto entry_at = [&](std::int64_t row, std::int64_t column) {
    const auto* end = columns + A.offsets()[row + 1];
    const auto* found = std::lower_bound(columns + A.offsets()[row], end, column);
    return found != end && *found == column ? A.values()[found - columns] : T{0};
  };
  Traits traits;
  const double first = A.rows() > 0 ? Complex(entry_at(0, 0)).real() : 0;
  for (std::int64_t row = 0; row < A.rows() && traits.asymmetry.empty(); ++row) {
    const double diagonal = Complex(entry_at(row, row)).real();
    traits.one_signed &= first > 0 ? diagonal > 0 : diagonal < 0;
    for (std::int64_t k = A.offsets()[row]; k < A.offsets()[row + 1]; ++k) {
      const T value = A.values()[k];
      if (abs(value - conj(entry_at(columns[k], row))) > 1e-10 * abs(value)) {
        traits.asymmetry =
            "row " + std::to_string(row + 1) + ", column " + std::to_string(columns[k] + 1);
        break;
      }
    }
  }
  return traits;
}

bool may_be_definite(const Traits& traits) { return traits.asymmetry.empty() && traits.one_signed; }

bool has(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

void refuse_idle_options(const Request& request, const Plan& plan) {
  const Request usual;
  const auto refuse = [](const std::string& option, const char* needs) {
    throw weft::ArgumentError(option + " would do nothing; it needs " + needs);
  };
  if (request.solve.restart != usual.solve.restart && !has(plan.solvers, "gmres"))
    refuse("--restart", "--solver gmres");
  if (request.block_size != usual.block_size && !has(plan.preconditioners, "block-jacobi"))
    refuse("--block-size", "--precond block-jacobi");
  if (request.shift != usual.shift && !has(plan.preconditioners, "ilu0") &&
      !has(plan.preconditioners, "ic0"))
    refuse("--shift", "--precond ilu0 or ic0");
}

}  // namespace

Traits traits_of(const AnyMatrix& matrix) {
  return std::visit([](const auto& A) { return study(A); }, matrix);
}

Plan plan_for(const Request& request, const Traits& traits) {
  Plan plan{{request.solver}, {request.precond}, {}};
  if (request.solver.empty()) plan.solvers = {may_be_definite(traits) ? "cg" : "bicgstab", "gmres"};
  if (request.precond.empty()) {
    plan.preconditioners = {"jacobi", "none"};
    if (plan.solvers.front() != "cg" && !may_be_definite(traits))
      plan.preconditioners.insert(plan.preconditioners.begin(), "ilu0");
  }
  refuse_idle_options(request, plan);
  if (request.solver == "cg" && request.precond.empty()) {
    plan.reason = "jacobi is the usual preconditioner of cg";
  } else if (request.solver.empty() || request.precond.empty()) {
    plan.reason = !traits.asymmetry.empty() ? "A isn't symmetric or Hermitian"
                  : traits.one_signed ? "A is symmetric or Hermitian, with a diagonal of one sign"
                                      : "A's diagonal shows that it isn't definite";
  }
  return plan;
}

std::string advice(const Traits& traits, const Attempt& failed) {
  const auto& [solver, precond, result, refused] = failed;
  const bool needs_symmetry = solver == "cg" || precond == "ic0" || precond == "chebyshev";
  if (needs_symmetry && !traits.asymmetry.empty()) {
    return (solver == "cg" ? "it" : precond) +
           " needs a symmetric or Hermitian matrix, and this is neither (see " + traits.asymmetry +
           "); if the file lists one triangle, say so in its banner, or else try --solver bicgstab "
           "--precond ilu0";
  }
  const std::string stronger = solver == "cg" ? "ic0" : "ilu0";
  const std::string next = precond == stronger ? "jacobi" : stronger;
  std::string other = has(refused, next) ? "" : ", or --precond " + next;
  if (solver != "cg")
    other += solver == "gmres" ? ", or a larger --restart" : ", or --solver gmres";
  if (result.status == weft::SolveStatus::not_finite) {
    return "an Inf or NaN arose; look for one in the inputs, or scale the system" +
           (result.iterations > 0 ? other : "");
  }
  if (result.status == weft::SolveStatus::iteration_limit) {
    return "try a larger --max-iters or --rtol" + other;
  }
  if (is_at_floor(result)) {
    const double reachable = std::pow(10, std::ceil(std::log10(2 * result.residual)));
    return "rounding allows no more progress; try --rtol " + to_text(reachable);
  }
  if (solver == "cg") return "the matrix seems indefinite or singular; try --solver gmres";
  return "the matrix may be singular; try other boundary conditions" + other;
}

}  // namespace command
