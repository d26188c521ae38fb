#include "plan.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace command {
namespace {

double conj(double x) { return x; }

/// Estimates the work of ILU(0), where each entry below the diagonal walks the shorter of its own
/// row and its pivot's.
template <class Matrix>
double elimination_steps(const Matrix& A) {
  const auto length = [&](std::int64_t row) { return A.offsets()[row + 1] - A.offsets()[row]; };
  double steps = 0;
  for (std::int64_t row = 0; row < A.rows(); ++row) {
    for (std::int64_t k = A.offsets()[row]; k < A.offsets()[row + 1] && A.columns()[k] < row; ++k)
      steps += static_cast<double>(std::min(length(row), length(A.columns()[k])));
  }
  return steps;
}

template <class Matrix>
bool is_like_diffusion(const Matrix& A) {
  constexpr std::int64_t least_rows = 20'000;
  if (A.rows() < least_rows) return false;
  double opposing = 0, all = 0, balanced_rows = 0;
  for (std::int64_t row = 0; row < A.rows(); ++row) {
    double diagonal = 0, sum = 0, norm = 0;
    for (std::int64_t k = A.offsets()[row]; k < A.offsets()[row + 1]; ++k) {
      const Complex value(A.values()[k]);
      if (A.columns()[k] == row) diagonal = value.real();
      if (A.columns()[k] != row)
        sum += value.real(), norm += std::abs(value.real()) + std::abs(value.imag());
    }
    if (diagonal == 0) return false;
    opposing -= sum / diagonal;
    all += norm / std::abs(diagonal);
    balanced_rows += 1 + sum / diagonal < 0.002 ? 1 : 0;
  }
  return opposing > 0.6 * all && balanced_rows > 0.5 * static_cast<double>(A.rows());
}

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
  traits.is_complex = std::is_same_v<T, Complex>;
  const double first = A.rows() > 0 ? Complex(entry_at(0, 0)).real() : 0;
  for (std::int64_t row = 0; row < A.rows(); ++row) {
    traits.has_diagonal &= entry_at(row, row) != T{0};
    const double diagonal = Complex(entry_at(row, row)).real();
    traits.one_signed &= first > 0 ? diagonal > 0 : diagonal < 0;
    for (std::int64_t k = A.offsets()[row]; k < A.offsets()[row + 1] && traits.asymmetry.empty();
         ++k) {
      const T value = A.values()[k];
      const double skew = abs(value - conj(entry_at(columns[k], row)));
      // Terms that cancel in an assembly leave noise of the diagonal's scale.
      if (skew > 1e-10 * abs(value) &&
          skew > 1e-13 * std::min(abs(diagonal), abs(entry_at(columns[k], columns[k])))) {
        traits.asymmetry =
            "row " + std::to_string(row + 1) + ", column " + std::to_string(columns[k] + 1);
      }
    }
  }
  traits.has_hubs = elimination_steps(A) > 1e9 + 100 * static_cast<double>(A.entries());
  traits.is_like_diffusion = is_like_diffusion(A);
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
  const std::string& precond = plan.choices.front().precond;
  if (request.solve.restart != usual.solve.restart &&
      std::ranges::count(plan.choices, "gmres", &Choice::solver) == 0)
    refuse("--restart", "--solver gmres");
  if (request.block_size && precond != "block-jacobi" && precond != "amg")
    refuse("--block-size", "--precond block-jacobi or amg");
  if (request.shift != usual.shift && precond != "ilu0" && precond != "ic0")
    refuse("--shift", "--precond ilu0 or ic0");
  if (!request.coordinates.empty() && precond != "amg") refuse("--coordinates", "--precond amg");
}

/// The longest cycle whose basis takes about 1 GB. GMRES that never restarts can't stagnate.
std::int64_t long_restart(std::int64_t rows) {
  return std::min(
      {rows, std::int64_t{1000}, (std::int64_t{1} << 26) / std::max<std::int64_t>(rows, 1)});
}

}  // namespace

Traits traits_of(const AnyMatrix& matrix) {
  return std::visit([](const auto& A) { return study(A); }, matrix);
}

std::string Choice::name() const {
  const bool is_usual = solver != "gmres" || restart == weft::SolveOptions{}.restart;
  return solver + (is_usual ? "" : "(" + std::to_string(restart) + ")") + " with " + precond;
}

Plan plan_for(const Request& request, const Traits& traits, std::int64_t rows) {
  Plan plan;
  const std::int64_t restart = request.solve.restart;
  const auto add = [&](const std::string& solver, const std::string& precond, std::int64_t cycle) {
    const Choice choice{request.solver.empty() ? solver : request.solver,
                        request.precond.empty() ? precond : request.precond, cycle};
    if (std::ranges::count(plan.choices, choice) == 0) plan.choices.push_back(choice);
  };
  // Incomplete factors and multigrid may be indefinite, or not symmetric without conjugation.
  if (request.solver == "minres" || request.solver == "cocg") {
    if (request.solver == "cocg" || traits.one_signed) add("", "jacobi", restart);
    add("", "none", restart);
    refuse_idle_options(request, plan);
    if (request.precond.empty())
      plan.reason = "it keeps the symmetry that " + request.solver + " needs";
    return plan;
  }
  const bool names_cg = request.solver == "cg" || request.solver == "fcg";
  const bool takes_cg = names_cg || may_be_definite(traits);
  const bool takes_multigrid =
      request.precond.empty() && (traits.is_like_diffusion || !request.coordinates.empty());
  if (takes_multigrid) add(takes_cg ? "cg" : "bicgstab", "amg", restart);
  if (takes_cg) {
    add("cg", "jacobi", restart);
    if (may_be_definite(traits)) add("cg", "ic0", restart);
    add("gmres", "jacobi", restart);
  }
  if (!names_cg) {
    add("bicgstab", "ilu0", restart);
    add("gmres", "ilu0", restart);
  }
  // Incomplete factors can be unstable, and then do worse than none.
  for (const char* precond : {"jacobi", "none"}) {
    add("gmres", precond, restart);
    add("bicgstab", precond, restart);
  }
  if (request.solver.empty() && restart == weft::SolveOptions{}.restart &&
      long_restart(rows) > restart) {
    for (const char* precond : {"ilu0", "jacobi", "none"})
      add("gmres", precond, long_restart(rows));
  }
  if (traits.has_hubs) {
    std::ranges::stable_partition(
        plan.choices, [](const Choice& c) { return c.precond != "ilu0" && c.precond != "ic0"; });
  }
  refuse_idle_options(request, plan);
  if (takes_multigrid) {
    plan.reason = request.coordinates.empty() ? "A looks like a large diffusion problem"
                                              : "the nodes' coordinates are given";
  } else if (names_cg && request.precond.empty()) {
    plan.reason = "jacobi is the usual preconditioner of cg";
  } else if (request.solver.empty() || request.precond.empty()) {
    plan.reason = !traits.asymmetry.empty() ? "A isn't symmetric or Hermitian"
                  : traits.one_signed ? "A is symmetric or Hermitian, with a diagonal of one sign"
                                      : "A's diagonal shows that it isn't definite";
  }
  return plan;
}

bool may_help(const Request& request, const Attempt& failed, const Choice& next) {
  using enum weft::SolveStatus;
  const auto& [choice, result] = failed;
  // A limit that the user has set is a budget.
  if (result.status == iteration_limit) {
    return request.solve.max_iterations == weft::SolveOptions{}.max_iterations ||
           result.iterations < request.solve.max_iterations;
  }
  // The factors of a singular matrix can make x blow up even where there is a solution.
  if (result.status == singular) return choice.precond == "ilu0" || choice.precond == "ic0";
  if (result.status == breakdown && choice.solver == "cg" && choice.precond != "amg")
    return next.solver != "cg";
  return result.status != converged && result.status != precision_limit &&
         std::isfinite(result.residual);
}

std::string advice(const Request& request, const Traits& traits, const Attempt& failed,
                   const std::vector<std::string>& refused) {
  using enum weft::SolveStatus;
  const auto& [choice, result] = failed;
  const std::string &solver = choice.solver, &precond = choice.precond;
  const bool is_cg = solver == "cg" || solver == "fcg", is_hermitian = is_cg || solver == "minres";
  const bool needs_symmetry = is_hermitian || precond == "ic0" || precond == "chebyshev";
  if (needs_symmetry && !traits.asymmetry.empty() && std::isfinite(result.residual)) {
    const std::string property = traits.is_complex ? "Hermitian" : "symmetric";
    return (is_hermitian ? "it" : precond) + " needs a " + property + " matrix, and this is not " +
           property + " (see " + traits.asymmetry +
           "); if the file lists one triangle, say so in its banner, or else try --solver bicgstab "
           "--precond ilu0";
  }
  // Where rounding may hide an error, a looser tolerance would only hide it too.
  if (result.status == precision_limit && !result.message.starts_with("rounding allows"))
    return std::string(result.message);
  const std::string stronger = is_hermitian ? "ic0" : "ilu0";
  const std::string next = precond == stronger ? "jacobi" : stronger;
  std::string other = has(refused, next) ? "" : ", or --precond " + next;
  if (solver != "cg")
    other += solver == "gmres" ? ", or a larger --restart" : ", or --solver gmres";
  std::string cause(result.message);
  switch (result.status) {
    case iteration_limit: return "try a larger --max-iters or --rtol" + other;
    case not_finite: return cause + "; look for one in the inputs, or scale the system";
    case singular:
      if (!request.null_space.empty()) return cause;
      return cause +
             "; check the boundary conditions, and for a pure Neumann problem that b sums to 0, or "
             "give --null-space constant";
    case precision_limit:
      return cause + "; try --rtol " +
             to_text(std::pow(10, std::ceil(std::log10(2 * result.residual))));
    default:
      if (request.solver.empty() && request.precond.empty()) return cause;
      return cause +
             (solver == "cg" ? "; try --solver gmres" : "; try no --solver and no --precond");
  }
}

}  // namespace command
