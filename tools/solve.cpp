// `weft solve`: tries the choices of a plan in turn, and reports the last.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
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
std::int64_t vectors_for(const Choice& choice, std::int64_t rows) {
  const std::int64_t bases = choice.precond == "none" ? 1 : 2;
  if (choice.solver == "gmres") return bases * std::min(choice.restart, rows) + 8;
  return choice.solver == "bicgstab" ? 14 : 10;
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

    Attempt last{};
    const double seconds = seconds_for(
        space, [&] { last = follow(A, stored_as(format, A, request_.max_slots), b, x); });
    save(request_.output, x);
    report.add("space", Space::name);
    report.add("format", format);
    report.add("solver", last.choice.solver);
    report.add("precond", last.choice.precond);
    if (last.choice.precond == "ic0") report.add("shift", shift_);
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
      if (last && (!may_help(request_, *last, choice) || !fits<Space>(choice, A.rows()))) continue;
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
        check_memory(request_, matrix_, vectors_for(choice, A.rows()));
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

  /// A fallback that needs too much memory is passed over.
  template <class Space>
  [[nodiscard]] bool fits(const Choice& choice, std::int64_t rows) const {
    try {
      if (weft::HostSpace<Space>) check_memory(request_, matrix_, vectors_for(choice, rows));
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
      M = weft::make_preconditioner(name, A, request_.preconditioning);
      using Ic0 = weft::Ic0<typename Matrix::value_type, typename Matrix::space_type>;
      if (const auto* factors = M.template target<Ic0>()) shift_ = factors->shift();
      return true;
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
  double shift_ = 0;                  // that ic0 needed
};

}  // namespace

Report solve(const Request& request) {
  check_history_path(request.history);
  const AnySpace chosen = choose_space(request.space);
  const std::string format = choose_format(request, "tuned");
  Inputs inputs(request);
  if (const auto& header = inputs.header(); header.rows != header.cols) {
    throw weft::DimensionError(request.matrix + " is " + std::to_string(header.rows) + " x " +
                               std::to_string(header.cols) + ", but solve needs a square matrix");
  }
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
