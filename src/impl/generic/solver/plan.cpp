#include <weft/impl/generic/solver/plan.hpp>

#include <algorithm>
#include <cmath>

#include <weft/impl/generic/solver/costs.hpp>

namespace weft::detail {
namespace {

/// Below this, Jacobi needs few enough iterations that multigrid's set-up doesn't pay.
constexpr std::int64_t least_multigrid_rows = 20'000;
constexpr std::int64_t least_split_rows = 1000;

class Planner {
 public:
  Planner(const Problem& problem, const SolverOptions& options)
      : problem_(problem), study_(problem.study), options_(options) {}

  Plan plan() && {
    const std::string& solver = options_.solver;
    if (solver == "lsmr") {
      add("", "none");
    } else if (solver == "minres" || solver == "cocg") {
      // Incomplete factors and multigrid may be indefinite, or not symmetric without conjugation.
      if (solver == "minres" && is_saddle_point()) add("", "field-split");
      if (solver == "cocg" || problem_.is_one_signed()) add("", "jacobi");
      add("", "none");
      explain("it keeps the symmetry that " + solver + " needs");
    } else if (options_.precond == "direct") {
      add("gmres", "");
      explain("gmres refines a direct solution");
    } else {
      add_multilevel();
      add_one_level();
      add_direct();
    }
    return std::move(plan_);
  }

 private:
  [[nodiscard]] bool names_cg() const {
    return options_.solver == "cg" || options_.solver == "fcg";
  }
  [[nodiscard]] bool may_be_definite() const {
    return study_.is_hermitian() && problem_.is_one_signed();
  }

  /// At most half of the rows are constraints: their diagonal is zero or, in a Hermitian matrix, of
  /// the other sign. The few such rows of a circuit are no field.
  [[nodiscard]] bool is_saddle_point() const {
    const std::int64_t rows = problem_.rows;
    const std::int64_t others = rows - std::max(study_.positive_rows, study_.negative_rows);
    return problem_.ranks == 0 && rows >= least_split_rows && others > 0 && 2 * others <= rows &&
           !has_hubs() &&
           (study_.is_hermitian() || (others == study_.zero_diagonal_rows && 50 * others >= rows));
  }

  /// Most rows sum to zero, so that smooth errors hardly show in the residual.
  [[nodiscard]] bool is_large_pde() const {
    return problem_.rows >= least_multigrid_rows && 2 * study_.balanced_rows > problem_.rows &&
           study_.positive_rows + study_.negative_rows == problem_.rows;
  }

  /// So many long rows are linked that incomplete factors would take minutes.
  [[nodiscard]] bool has_hubs() const {
    return study_.elimination_steps > 1e9 + 100 * static_cast<double>(problem_.entries);
  }

  void add(const std::string& solver, const std::string& precond, std::int64_t restart = 0) {
    Pairing pairing{options_.solver.empty() ? solver : options_.solver,
                    options_.precond.empty() ? precond : options_.precond,
                    restart > 0 ? restart : options_.restart};
    if (std::ranges::count(plan_.pairings, pairing) == 0)
      plan_.pairings.push_back(std::move(pairing));
  }

  /// The first reason stands.
  void explain(const std::string& reason) {
    if (plan_.reason.empty() && (options_.solver.empty() || options_.precond.empty()))
      plan_.reason = reason;
  }

  void add_multilevel() {
    const char* solver = names_cg() || may_be_definite() ? "cg" : "bicgstab";
    if (options_.precond == "field-split") {
      add("gmres", "");
      explain("gmres takes a triangular field split");
    }
    if (!options_.precond.empty()) return;
    if (problem_.has_near_null_space) {
      add(solver, "amg");
      explain("a near null space is given");
    } else if (is_saddle_point() && !names_cg()) {
      add("gmres", "field-split");
      explain("A's diagonal shows a saddle point");
    } else if (is_large_pde() && study_.block_size > 1 && may_be_definite()) {
      add(solver, "amg");
      plan_.node_size = study_.block_size;
      explain(message("A looks like a large system of PDEs, with ", study_.block_size,
                      " unknowns to a node"));
    } else if (is_large_pde() && study_.opposition > 0.6) {
      add(solver, "amg");
      explain("A looks like a large diffusion problem");
    }
  }

  void add_one_level() {
    if (names_cg() || may_be_definite()) {
      add("cg", "jacobi");
      if (may_be_definite()) add("cg", "ic0");
      add("gmres", "jacobi");
    }
    if (!names_cg()) {
      add("bicgstab", "ilu0");
      add("gmres", "ilu0");
      if (!has_hubs()) add("gmres", "ilu");
    }
    // Incomplete factors can be unstable, and then do worse than none.
    if (options_.precond.empty() && study_.is_hermitian()) add("minres", "none");
    if (options_.precond.empty() && !study_.is_hermitian() && study_.equals_transpose)
      add("cocg", "jacobi");
    for (const char* precond : {"jacobi", "none"}) {
      add("gmres", precond);
      add("bicgstab", precond);
    }
    // GMRES that never restarts can't stagnate. Its basis may take about 1 GB.
    const std::int64_t longest =
        std::min({problem_.rows, std::int64_t{1000}, (1 << 26) / std::max(problem_.rows, 1L)});
    if (options_.solver.empty() && options_.restart == SolveOptions{}.restart &&
        longest > options_.restart) {
      for (const char* precond : {"ilu0", "jacobi", "none"}) add("gmres", precond, longest);
    }
    if (has_hubs()) {
      std::ranges::stable_partition(plan_.pairings,
                                    [](const Pairing& p) { return !p.is_incomplete(); });
    }
    if (names_cg() && options_.precond.empty()) explain("jacobi is the usual preconditioner of cg");
    explain(!study_.is_hermitian()     ? "A isn't symmetric or Hermitian"
            : problem_.is_one_signed() ? "A is symmetric or Hermitian, with a diagonal of one sign"
                                       : "A's diagonal shows that it isn't definite");
  }

  /// Whether SuiteSparse is there is asked only when it is needed, since that loads it.
  void add_direct() {
    if (options_.direct && problem_.ranks == 0 && options_.solver.empty() &&
        options_.precond.empty() &&
        least_factor_bytes(problem_) <= static_cast<double>(direct_budget(problem_, options_)))
      add("gmres", "direct", direct_restart);
  }

  const Problem& problem_;
  const MatrixStudy& study_;
  const SolverOptions& options_;
  Plan plan_;
};

}  // namespace

std::string Pairing::name() const {
  const bool is_usual = solver != "gmres" || is_direct() || restart == SolveOptions{}.restart;
  return message(solver, is_usual ? "" : message("(", restart, ")"), " with ", precond);
}

SolveOptions iteration_options(const SolverOptions& options) {
  return {.rtol = options.rtol,
          .atol = options.atol,
          .max_iterations = options.max_iterations,
          .restart = options.restart,
          .history = true,
          .monitor_interval = options.monitor_interval,
          .null_space = options.null_space,
          .reorder = options.reorder};
}

Plan plan_for(const Problem& problem, const SolverOptions& options) {
  if (problem.rows != problem.cols && options.solver != "lsmr") {
    fail<DimensionError>("A is ", problem.rows, " x ", problem.cols,
                         ", but solve needs a square matrix, or `solver=lsmr` for least squares");
  }
  return Planner(problem, options).plan();
}

void refuse_idle_options(const Problem& problem, const SolverOptions& options, const Plan& plan) {
  const auto refuse = [](const char* option, const char* needs) {
    fail<ArgumentError>(option, " would do nothing; it needs ", needs);
  };
  const Pairing& first = plan.pairings.front();
  const std::string &precond = first.precond, &format = options.format;
  if (problem.ranks > 0) {
    const char* unsupported = first.solver == "lsmr"                 ? "`solver=lsmr`"
                              : !format.empty() && format != "tuned" ? "`format`"
                              : options.null_space.bases             ? "a null space"
                              : options.reorder                      ? "`reorder`"
                              : options.max_direct_bytes != DirectOptions{}.max_bytes
                                  ? "`max-direct-bytes`"
                                  : nullptr;
    if (unsupported != nullptr) fail<ArgumentError>(unsupported, " takes no distributed matrix");
  }
  if (options.restart != SolveOptions{}.restart &&
      std::ranges::count(plan.pairings, "gmres", &Pairing::solver) == 0)
    refuse("`restart`", "`solver=gmres`");
  if (options.block_size && precond != "block-jacobi" && !first.has_multigrid())
    refuse("`block-size`", "`precond=block-jacobi` or amg");
  if (options.shift != 0 && !first.is_incomplete())
    refuse("`shift`", "`precond=ilu0` or ic0, ilu or ic");
  if (options.fill && precond != "ilu" && precond != "ic") refuse("`fill`", "`precond=ilu` or ic");
  if (problem.has_near_null_space && precond != "amg") refuse("a near null space", "`precond=amg`");
  if (options.max_slots &&
      (format.empty() || format == "csr" || format == "coo" || format == "tuned"))
    refuse("`max-slots`", "a `format` that pads");
  if (first.solver == "lsmr" && (precond != "none" || options.reorder || options.null_space.bases))
    fail<ArgumentError>("`solver=lsmr` takes no preconditioner, null space or `reorder`");
  if (options.max_direct_bytes != DirectOptions{}.max_bytes && precond != "direct" &&
      !(options.direct && options.solver.empty() && options.precond.empty()))
    refuse("`max-direct-bytes`", "`precond=direct`, or no `solver` and no `precond`");
  if (first.is_direct() && !options.direct)
    fail<ArgumentError>("`direct=no` forbids `precond=direct`");
}

bool may_help(const SolverOptions& options, const Pairing& failed, const SolveResult& result,
              const Pairing& next) {
  using enum SolveStatus;
  // A limit that the caller has set is a budget.
  if (result.status == iteration_limit) {
    return options.max_iterations == SolveOptions{}.max_iterations ||
           result.iterations < options.max_iterations;
  }
  // Approximate factors of a singular matrix can make x blow up even where there is a solution.
  if (result.status == singular) return next.is_direct() || failed.is_incomplete();
  // Far from the tolerance, the rounding errors may be the method's own.
  if (result.status == precision_limit)
    return next.is_direct() && result.residual > std::max(1e3 * options.rtol, 1e-5);
  if (result.status == breakdown && failed.solver == "cg" && failed.precond != "amg")
    return next.solver != "cg";
  return result.status != converged && result.status != cancelled && std::isfinite(result.residual);
}

}  // namespace weft::detail
