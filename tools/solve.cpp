#include <algorithm>
#include <cstdint>
#include <string>

#include "command.hpp"
#include "inputs.hpp"
#include "outputs.hpp"
#include "spaces.hpp"

namespace command {
namespace {

double conj(double x) { return x; }

/// Names an entry that differs from its mirror by more than rounding, or is empty if none does.
template <class Matrix>
std::string find_asymmetry(const Matrix& A) {
  using std::abs;
  using T = typename Matrix::value_type;
  const auto* columns = A.columns().data();
  const auto entry_at = [&](std::int64_t row, std::int64_t column) {
    const auto* end = columns + A.offsets()[row + 1];
    const auto* found = std::lower_bound(columns + A.offsets()[row], end, column);
    return found != end && *found == column ? A.values()[found - columns] : T{0};
  };
  for (std::int64_t row = 0; row < A.rows(); ++row) {
    for (std::int64_t k = A.offsets()[row]; k < A.offsets()[row + 1]; ++k) {
      const T value = A.values()[k];
      if (abs(value - conj(entry_at(columns[k], row))) > 1e-10 * abs(value)) {
        return "row " + std::to_string(row + 1) + ", column " + std::to_string(columns[k] + 1);
      }
    }
  }
  return {};
}

std::string advice(const Request& request, const weft::SolveResult& result,
                   const AnyMatrix& matrix) {
  if (result.status == weft::SolveStatus::not_finite) {
    return "an Inf or NaN arose; look for one in the inputs, or scale the system";
  }
  const std::string where = std::visit([](const auto& A) { return find_asymmetry(A); }, matrix);
  if (!where.empty()) {
    return "it needs a symmetric or Hermitian matrix, and this is neither (see " + where +
           "); if the file lists one triangle, say so in its banner, or else use a solver for "
           "general systems";
  }
  const std::string or_jacobi = request.precond == "none" ? ", or --precond jacobi" : "";
  if (result.status == weft::SolveStatus::iteration_limit) {
    return "try a larger --max-iters or --rtol" + or_jacobi;
  }
  // A residual this small means that the method worked until rounding took over.
  if (result.residual < 1e-6) {
    return "rounding allows no more progress; try --rtol " + to_text(2 * result.residual);
  }
  return "the matrix seems indefinite or singular; check its signs and boundary conditions" +
         or_jacobi;
}

template <class Matrix>
auto make_jacobi(const Matrix& A) {
  try {
    return weft::Jacobi(A);
  } catch (const weft::PivotError& error) {
    throw weft::PivotError(std::string(error.what()) + "; try --precond none", error.row());
  }
}

std::string format_of(const Request& request) {
  return request.format.empty() ? "tuned" : request.format;
}

template <class Matrix, class Vector>
weft::SolveResult run_solver(const Request& request, const Matrix& A, const Vector& b, Vector& x) {
  return in_format(format_of(request), request.max_slots, A, [&](const auto& stored) {
    if (request.precond == "none") return weft::cg(stored, b, x, request.solve);
    return weft::cg(stored, b, x, make_jacobi(A), request.solve);
  });
}

template <class Space, class Matrix>
weft::SolveResult solve_on(Space space, const Matrix& host, const Request& request, Inputs& inputs,
                           Report& report) {
  using T = typename Matrix::value_type;
  const auto A = place(space, host);
  auto b = inputs.rhs.load(space, A.rows(), T{1});
  if (!inputs.rhs.is_given()) weft::spmv(A, weft::copy_to(space, b), b);
  auto x = inputs.x.load(space, A.cols(), T{0});

  weft::SolveResult result{};
  const double seconds = seconds_for(space, [&] { result = run_solver(request, A, b, x); });
  save(request.output, x);
  report.add("space", Space::name);
  report.add("solve_seconds", seconds);
  return result;
}

}  // namespace

Report solve(const Request& request) {
  const AnySpace chosen = choose_space(request.space);
  Inputs inputs(request);
  if (const auto& header = inputs.header(); header.rows != header.cols) {
    throw weft::DimensionError(request.matrix + " is " + std::to_string(header.rows) + " x " +
                               std::to_string(header.cols) + ", but solve needs a square matrix");
  }
  const AnyMatrix matrix = inputs.load_matrix(6);
  Report report = describe(request, matrix);
  report.add("format", format_of(request));
  report.add("solver", request.solver);
  report.add("precond", request.precond);

  const weft::SolveResult result = std::visit(
      [&](auto space, const auto& A) { return solve_on(space, A, request, inputs, report); },
      chosen, matrix);
  report.add("status", to_string(result.status));
  report.add("iterations", result.iterations);
  report.add("residual", without_nan_sign(result.residual));
  if (!result.converged()) {
    report.fail(request.solver + " didn't converge: " + advice(request, result, matrix));
  }
  return report;
}

}  // namespace command
