#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <variant>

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

template <class T, class Space>
using AnyPreconditioner =
    std::variant<std::monostate, weft::Jacobi<T, Space>, weft::BlockJacobi<T, Space>,
                 weft::Chebyshev<T, Space>, weft::SymmetricGaussSeidel<T, Space>,
                 weft::Ilu0<T, Space>, weft::Ic0<T, Space>>;

template <class Matrix>
AnyPreconditioner<typename Matrix::value_type, typename Matrix::space_type> make_preconditioner(
    const std::string& name, const Matrix& A, const Request& request) {
  if (name == "jacobi") return weft::Jacobi(A);
  if (name == "block-jacobi") return weft::BlockJacobi(A, request.block_size);
  if (name == "chebyshev") return weft::Chebyshev(A);
  if (name == "sgs") return weft::SymmetricGaussSeidel(A);
  if (name == "ilu0") return weft::Ilu0(A, {.shift = request.shift});
  if (name == "ic0") return weft::Ic0(A, {.shift = request.shift});
  return {};
}

/// The vectors that a solver holds, with b, x and a preconditioner's.
std::int64_t vectors_for(const Attempt& attempt, const Request& request, std::int64_t rows) {
  const std::int64_t bases = attempt.precond == "none" ? 1 : 2;
  if (attempt.solver == "gmres") return bases * std::min(request.solve.restart, rows) + 4;
  return attempt.solver == "bicgstab" ? 10 : 6;
}

/// Goes through a plan.
class Solving {
 public:
  Solving(const Request& request, const AnyMatrix& matrix, Plan plan)
      : request_(request), matrix_(matrix), plan_(std::move(plan)) {}

  template <class Space, class Matrix>
  Attempt run(Space space, const std::string& format, const Matrix& host, Inputs& inputs,
              Report& report) {
    using T = typename Matrix::value_type;
    const auto A = place(space, host);
    auto b = inputs.rhs.load(space, A.rows(), T{1});
    if (!inputs.rhs.is_given()) weft::spmv(A, weft::copy_to(space, b), b);
    auto x = inputs.x.load(space, A.cols(), T{0});

    const double seconds = seconds_for(space, [&] {
      auto M = first_preconditioner(A);
      iterate(stored_as(format, A, request_.max_slots), b, x, M, A.entries());
    });
    save(request_.output, x);
    report.add("space", Space::name);
    report.add("format", format);
    report.add("solver", attempt_.solver);
    report.add("precond", attempt_.precond);
    if (!plan_.reason.empty()) report.add("chosen_because", plan_.reason);
    report.add("solve_seconds", seconds);
    return attempt_;
  }

 private:
  template <class Matrix>
  auto first_preconditioner(const Matrix& A) {
    for (auto name = plan_.preconditioners.begin();; ++name) {
      try {
        attempt_.precond = *name;
        return make_preconditioner(*name, A, request_);
      } catch (const weft::PivotError& error) {
        if (name + 1 == plan_.preconditioners.end()) {
          const std::string text = error.what();
          const bool shifts = (*name == "ilu0" || *name == "ic0") && !text.ends_with("is missing");
          throw weft::PivotError(text.substr(0, text.find(';')) + "; try " +
                                     (shifts ? "a larger --shift, such as 0.1, or " : "") +
                                     "--precond none",
                                 error.row());
        }
        plan_.reason += "; " + *name + " met a bad pivot in row " + std::to_string(error.row()) +
                        " (counted from 0)";
        attempt_.refused.push_back(*name);
      }
    }
  }

  template <class T, class Space>
  void iterate(const weft::DynamicMatrix<T, Space>& A, const weft::Vector<T, Space>& b,
               weft::Vector<T, Space>& x, AnyPreconditioner<T, Space>& M, std::int64_t entries) {
    StatusLine line;
    weft::SolveOptions options = request_.solve;
    options.history = !request_.history.empty();
    if (StatusLine::is_visible()) {
      options.monitor_interval = std::clamp<std::int64_t>((1 << 26) / (entries + 1), 1, 240);
      options.monitor = [&](std::int64_t iterations, double residual) {
        line.show(attempt_.solver + " with " + attempt_.precond + ": iteration " +
                  std::to_string(iterations) + ", residual " + to_text(residual));
        return true;
      };
    }
    const auto solve_with = [&](auto&... precond) {
      if (attempt_.solver == "cg") return weft::cg(A, b, x, precond..., options);
      if (attempt_.solver == "gmres") return weft::gmres(A, b, x, precond..., options);
      return weft::bicgstab(A, b, x, precond..., options);
    };

    const auto guess = weft::copy_to(weft::Serial{}, x);
    for (const std::string& solver : plan_.solvers) {
      if (!attempt_.solver.empty()) {
        plan_.reason += "; " + attempt_.solver + " broke down";
        weft::copy(guess, x);
      }
      attempt_.solver = solver;
      if constexpr (weft::HostSpace<Space>)
        check_memory(request_, matrix_, vectors_for(attempt_, request_, A.rows()));
      attempt_.result = std::visit(
          [&]<class Precond>(Precond& precond) {
            if constexpr (std::is_same_v<Precond, std::monostate>) {
              return solve_with();
            } else {
              return solve_with(precond);
            }
          },
          M);
      if (attempt_.result.status != weft::SolveStatus::breakdown || is_at_floor(attempt_.result))
        break;
    }
  }

  const Request& request_;
  const AnyMatrix& matrix_;
  Plan plan_;
  Attempt attempt_{};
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
  const AnyMatrix matrix = inputs.load_matrix(6);
  const Traits traits = traits_of(matrix);
  Report report = describe(request, matrix);

  Solving solving(request, matrix, plan_for(request, traits));
  const Attempt last = std::visit(
      [&](auto space, const auto& A) { return solving.run(space, format, A, inputs, report); },
      chosen, matrix);
  report.add("status", to_string(last.result.status));
  report.add("iterations", last.result.iterations);
  report.add("residual", without_nan_sign(last.result.residual));
  save_history(request.history, request.matrix + ": " + last.solver + " with " + last.precond,
               last.result.history);
  if (!last.result.converged())
    report.fail(last.solver + " didn't converge: " + advice(traits, last));
  return report;
}

}  // namespace command
