// `weft solve`: tries the choices of a plan in turn, and reports the last.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "command.hpp"
#include "formats.hpp"
#include "history.hpp"
#include "inputs.hpp"
#include "outputs.hpp"
#include "plan.hpp"
#include "spaces.hpp"
#include "status_line.hpp"

namespace command {
namespace {

/// The vectors that a solver holds, with b, x and a preconditioner's.
template <class Matrix>
std::int64_t vectors_for(const Choice& choice, const Matrix& A) {
  const std::int64_t bases = choice.precond == "none" ? 1 : 2;
  // Multigrid's set-up peaks at about four times A.
  const std::int64_t levels =
      choice.precond == "amg" ? 6 * A.entries() / std::max<std::int64_t>(A.rows(), 1) : 0;
  if (choice.solver == "gmres") return bases * std::min(choice.restart, A.rows()) + 8 + levels;
  return (choice.solver == "cg" ? 10 : 14) + levels;
}

/// Real vectors from a file also become `modes`, unless there are some.
template <class Matrix>
weft::NullSpace null_space_for(const Request& request, MatrixInput& file, const Matrix& A,
                               [[maybe_unused]] weft::DenseMatrix<double, weft::Serial>& modes) {
  if (request.null_space == "constant") {
    auto found = weft::constant_null_space(A);
    if (found.dimension > 0) return found;
    throw weft::ArgumentError(
        "--null-space constant: no part of A has rows that all sum to zero; if A was "
        "saved with few digits, give the vector in a file");
  }
  if (!file.is_given()) return {};
  const auto vectors =
      file.load<typename Matrix::value_type>([&](std::int64_t rows, std::int64_t count) {
        return rows == A.rows() && count <= 64
                   ? ""
                   : "must have " + std::to_string(A.rows()) + " rows, and up to 64 columns";
      });
  if constexpr (std::is_same_v<typename Matrix::value_type, double>) {
    if (modes.size() == 0) modes = weft::copy_to(weft::Serial{}, vectors);
  }
  return weft::null_space(weft::copy_to(A.space(), vectors));
}

/// Goes through a plan. Each choice goes on from the best x of those before it.
class PlanRunner {
 public:
  PlanRunner(const Request& request, const AnyMatrix& matrix, const Traits& traits, Plan plan)
      : request_(request), matrix_(matrix), traits_(traits), plan_(std::move(plan)) {}

  [[nodiscard]] const std::vector<std::string>& refused() const { return refused_; }

  template <class Space, class Matrix>
  Attempt run(Space space, const std::string& format, const Matrix& host, Inputs& inputs,
              Report& report) {
    using T = typename Matrix::value_type;
    const auto A = place(space, host);
    auto b = inputs.rhs.load(space, A.rows(), T{1});
    if (!inputs.rhs.is_given()) weft::spmv(A, weft::copy_to(space, b), b);
    auto x = inputs.x.load(space, A.cols(), T{0});
    modes_ = modes_for(request_, inputs.coordinates, A.rows());
    null_space_ = null_space_for(request_, inputs.null_space, A, modes_);

    Attempt last{};
    const double seconds = seconds_for(
        space, [&] { last = follow(A, stored_as(format, A, request_.max_slots), b, x); });
    save(request_.output, x);
    report.add("space", Space::name);
    report.add("format", format);
    report.add("solver", last.choice.solver);
    report.add("precond", last.choice.precond);
    if (last.choice.precond == "ic0") report.add("shift", shift_);
    if (last.choice.precond == "amg") {
      report.add("levels", static_cast<std::int64_t>(multigrid_.levels.size()));
      report.add("operator_complexity", multigrid_.operator_complexity);
    }
    if (!request_.null_space.empty()) {
      report.add("null_vectors", null_space_.dimension);
      report.add("inconsistency", without_nan_sign(last.result.inconsistency));
    }
    if (!plan_.reason.empty()) report.add("chosen_because", plan_.reason);
    report.add("solve_seconds", seconds);
    return last;
  }

 private:
  template <class Matrix, class T, class Space>
  Attempt follow(const Matrix& A, const weft::DynamicMatrix<T, Space>& stored,
                 const weft::Vector<T, Space>& b, weft::Vector<T, Space>& x) {
    std::optional<Attempt> last;
    bool has_fallen_back = false;
    weft::LinearOperator<T, Space> M;
    std::string made = "none";
    auto best = weft::copy_to(weft::Serial{}, x);
    double least = std::numeric_limits<double>::infinity();
    for (const Choice& choice : plan_.choices) {
      if (last && !may_help(request_, *last, choice)) continue;
      if ((last || is_optional(choice.precond)) && !fits(choice, A)) continue;
      if (choice.precond != made && !remake(M, choice.precond, A, last.has_value())) continue;
      made = choice.precond;
      has_fallen_back = last.has_value();
      if (last) {
        plan_.reason += "; " + last->choice.name() + " ended in " + to_string(last->result.status);
        // An attempt that ran out of iterations may have ended worse than its first guess.
        if (last->result.residual <= least) {
          least = last->result.residual;
          weft::copy(x, best);
        } else {
          weft::copy(best, x);
        }
      } else if constexpr (weft::HostSpace<Space>) {
        check_memory(request_, matrix_, vectors_for(choice, A));
      }
      last = {choice, iterate(choice, stored, b, x, M, A.entries())};
      least = std::min(least, last->result.history.front());
    }
    Attempt found = *last;  // NOLINT(bugprone-unchecked-optional-access): or `remake` threw
    if (has_fallen_back && !found.result.converged() && found.result.residual > least) {
      weft::copy(best, x);
      found.result.residual = least;
    }
    return found;
  }

  /// Whether the plan chose multigrid by itself, and can do without it.
  [[nodiscard]] bool is_optional(const std::string& precond) const {
    return precond == "amg" && request_.precond.empty() && request_.coordinates.empty();
  }

  /// A fallback that needs too much memory is passed over.
  template <class Matrix>
  [[nodiscard]] bool fits(const Choice& choice, const Matrix& A) const {
    try {
      if (weft::HostSpace<typename Matrix::space_type>)
        check_memory(request_, matrix_, vectors_for(choice, A));
      return true;
    } catch (const weft::LimitError&) {
      return false;
    }
  }

  /// Builds M. Returns false after a bad pivot, or throws if there is nothing to fall back on.
  template <class Any, class Matrix>
  bool remake(Any& M, const std::string& name, const Matrix& A, bool has_result) {
    if (std::ranges::count(refused_, name) > 0) return false;
    try {
      using T = typename Matrix::value_type;
      using Space = typename Matrix::space_type;
      weft::PreconditionerOptions options{.shift = request_.shift,
                                          .multigrid = {.block_size = request_.block_size}};
      options.block_size = request_.block_size.value_or(options.block_size);
      M = name == "amg" && modes_.size() > 0 ? Any(weft::Multigrid(A, modes_, options.multigrid))
                                             : weft::make_preconditioner(name, A, options);
      if (const auto* factors = M.template target<weft::Ic0<T, Space>>()) shift_ = factors->shift();
      if (const auto* levels = M.template target<weft::Multigrid<T, Space>>())
        multigrid_ = levels->describe();
      return true;
    } catch (const weft::OutOfMemoryError&) {
      if (!is_optional(name)) throw;
      plan_.reason += "; amg ran out of memory";
      return false;
    } catch (const weft::LimitError&) {
      if (!is_optional(name)) throw;
      plan_.reason += "; amg met a limit of size";
      return false;
    } catch (const weft::PivotError& error) {
      if (!has_result && !request_.precond.empty()) {
        const std::string text = error.what();
        const bool shifts = name == "ilu0" && traits_.has_diagonal;
        throw weft::PivotError(text.substr(0, text.find(';')) + "; try " +
                                   (shifts ? "a larger --shift, or " : "") + "--precond none",
                               error.row());
      }
      plan_.reason += "; " + name + " met a bad pivot in row " + std::to_string(error.row()) +
                      " (counted from 0)";
      refused_.push_back(name);
      return false;
    }
  }

  template <class T, class Space>
  weft::SolveResult iterate(const Choice& choice, const weft::DynamicMatrix<T, Space>& A,
                            const weft::Vector<T, Space>& b, weft::Vector<T, Space>& x,
                            const weft::LinearOperator<T, Space>& M, std::int64_t entries) const {
    StatusLine line;
    weft::SolveOptions options = request_.solve;
    options.restart = choice.restart;
    options.history = true;
    options.null_space = null_space_;
    // Multigrid that takes longer doesn't suit A.
    if (is_optional(choice.precond))
      options.max_iterations = std::min<std::int64_t>(options.max_iterations, 500);
    if (StatusLine::is_visible()) {
      options.monitor_interval = std::clamp<std::int64_t>((1 << 26) / (entries + 1), 1, 240);
      options.monitor = [&](std::int64_t iterations, double residual) {
        line.show(choice.name() + ": iteration " + std::to_string(iterations) + ", residual " +
                  to_text(residual));
        return true;
      };
    }
    return weft::AnySolver<T, Space>(choice.solver).solve(A, b, x, M, options);
  }

  const Request& request_;
  const AnyMatrix& matrix_;
  const Traits& traits_;
  Plan plan_;
  std::vector<std::string> refused_;  // the preconditioners that met a bad pivot
  weft::DenseMatrix<double, weft::Serial> modes_;
  weft::NullSpace null_space_;
  weft::MultigridDescription multigrid_;
  double shift_ = 0;  // that ic0 needed
};

}  // namespace

Report solve(const Request& request) {
  check_history_path(request.history);
  const AnySpace chosen = choose_space(request.space);
  const std::string format = choose_format(request, "tuned");
  Inputs inputs(request);
  inputs.require_square("solve");
  const AnyMatrix matrix = inputs.load_matrix(10);
  const Traits traits = traits_of(matrix);
  Report report = describe(request, matrix);

  PlanRunner runner(request, matrix, traits, plan_for(request, traits, inputs.header().rows));
  const Attempt last = std::visit(
      [&](auto space, const auto& A) { return runner.run(space, format, A, inputs, report); },
      chosen, matrix);
  report.add("status", to_string(last.result.status));
  report.add("iterations", last.result.iterations);
  report.add("residual", without_nan_sign(last.result.residual));
  save_history(request.history, request.matrix + ": " + last.choice.name(), last.result.history);
  if (!last.result.converged())
    report.fail(last.choice.solver +
                " didn't converge: " + advice(request, traits, last, runner.refused()));
  return report;
}

}  // namespace command
