// `weft solve`: reads a system, hands it to `weft::Solver`, and reports.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "command.hpp"
#include "history.hpp"
#include "inputs.hpp"
#include "outputs.hpp"
#include "solve_report.hpp"
#include "spaces.hpp"
#include "status_line.hpp"

namespace command {
namespace {

template <class Matrix>
bool is_one_signed(const Matrix& A) {
  const weft::MatrixStudy study = weft::study_matrix(A);
  return std::max(study.positive_rows, study.negative_rows) == A.rows();
}

/// Real vectors from a file also become `modes`, if there are none and `amg` may take them.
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
    const weft::SolverOptions& given = request.solve;
    const bool may_take = given.precond == "amg" ||
                          (given.precond.empty() && given.solver.empty() && is_one_signed(A));
    if (modes.size() == 0 && may_take) modes = weft::copy_to(weft::Serial{}, vectors);
  }
  return weft::null_space(weft::copy_to(A.space(), vectors));
}

/// Shows each attempt's progress on a terminal.
class Progress {
 public:
  Progress(weft::SolverOptions& options, std::int64_t entries) {
    if (!StatusLine::is_visible()) return;
    const auto interval = std::clamp<std::int64_t>((1 << 26) / (entries + 1), 1, 128);
    options.monitor_interval = std::int64_t{std::bit_floor(static_cast<unsigned>(interval))};
    options.on_attempt = [this](const std::string& attempt) { attempt_ = attempt; };
    options.monitor = [this](std::int64_t iterations, double residual) {
      line_.show(attempt_ + ": iteration " + std::to_string(iterations) + ", residual " +
                 to_text(residual));
      return true;
    };
  }

 private:
  StatusLine line_;
  std::string attempt_;
};

template <class Space, class Matrix>
Results solve_on(Space space, const Request& request, const Matrix& host, Inputs& inputs,
                 Report& report) {
  using T = typename Matrix::value_type;
  const auto A = place(space, host);
  auto B = weft::copy_to(space, inputs.rhs.load_columns<T>(A.rows(), std::nullopt));
  if (!inputs.rhs.is_given())
    weft::spmv(A, VectorInput().load(space, A.cols(), T{1}), B.view().slice(weft::all, 0));
  auto X = weft::copy_to(space, inputs.x.load_columns<T>(A.cols(), B.cols()));

  weft::SolverOptions options = request.solve;
  options.history = true;
  options.max_memory_bytes = request.limits.max_memory_bytes;
  auto modes = modes_for(request, inputs.coordinates, A.rows());
  options.null_space = null_space_for(request, inputs.null_space, A, modes);

  std::optional<weft::Solver<T, Space>> solver;
  Results results;
  const double seconds = seconds_for(space, [&] {
    Progress progress(options, A.entries());
    auto& made = solver.emplace(std::cref(A), modes, options);
    results = B.cols() == 1 ? Results{made.solve(B.flat(), X.flat())} : made.solve(B, X);
  });
  save_columns(request.output, X);

  const weft::SolveResult& worst = worst_of(results);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  report_method(worst, solver->preconditioner(), report);
  if (!request.null_space.empty()) {
    report.add("null_vectors", options.null_space.dimension);
    report.add("inconsistency", without_nan_sign(worst.inconsistency));
  }
  if (!worst.reason.empty()) report.add("chosen_because", with_flags(worst.reason));
  report.add("solve_seconds", seconds);
  return results;
}

}  // namespace

Report solve(const Request& request) {
  check_history_path(request.history);
  const AnySpace chosen = choose_space(request.space);
  Inputs inputs(request);
  if (request.solve.solver != "lsmr")
    inputs.require_square("solve", ", or --solver lsmr for least squares");
  const AnyMatrix matrix = inputs.load_matrix(10);
  Report report = describe(request, matrix);

  const Results results = std::visit(
      [&](auto space, const auto& A) { return solve_on(space, request, A, inputs, report); },
      chosen, matrix);
  report_outcome(request, results, report);
  return report;
}

}  // namespace command
