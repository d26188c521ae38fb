// `weft eigs`: the eigenpairs at one end of the spectrum.
#include <algorithm>
#include <cstdint>
#include <string>
#include <variant>

#include "command.hpp"
#include "inputs.hpp"
#include "spaces.hpp"
#include "status_line.hpp"

namespace command {
namespace {

template <class Space, class Matrix>
weft::EigenResult search(Space space, const Request& request, const Matrix& host, Inputs& inputs,
                         std::int64_t pairs, Report& report) {
  using T = typename Matrix::value_type;
  const std::int64_t size = host.rows();
  const auto modes = modes_for(request, inputs.coordinates, size);
  const bool has_mass = inputs.mass.is_given();
  const auto check_shape = [&](std::int64_t rows, std::int64_t cols) {
    return rows == size && cols == size
               ? ""
               : "must have the matrix's " + std::to_string(size) + " rows and columns";
  };
  const auto mass =
      has_mass ? inputs.mass.load_sparse<T>(check_shape) : weft::CsrMatrix<T, weft::Serial>();
  const auto A = place(space, host);
  const auto B = place(space, mass);

  weft::DenseMatrix<T, Space> X(space, {size, pairs}, weft::Layout::column_major);
  weft::EigenResult found;
  const double seconds = seconds_for(space, [&] {
    StatusLine line;
    weft::EigenOptions<T, Space> options{
        request.largest, request.eigen_rtol.value_or(weft::default_rtol), request.eigen_iterations};
    if (StatusLine::is_visible()) {
      options.monitor = [&](std::int64_t iterations, std::int64_t converged, double residual) {
        line.show("iteration " + std::to_string(iterations) + ": " + std::to_string(converged) +
                  " of " + std::to_string(pairs) + " converged, residual " + to_text(residual));
        return true;
      };
    }
    found = has_mass ? weft::eigs(A, B, X, modes, options) : weft::eigs(A, X, modes, options);
  });
  const bool has_vectors =
      found.status != weft::SolveStatus::breakdown && found.status != weft::SolveStatus::not_finite;
  if (!request.output.empty() && has_vectors) weft::write_matrix_market(request.output, X);
  report.add("space", Space::name);
  report.add("precond", std::string(found.precond));
  if (found.shift != 0) report.add("shift", found.shift);
  report.add("solve_seconds", seconds);
  return found;
}

}  // namespace

Report eigs(const Request& request) {
  const AnySpace chosen = choose_space(request.space);
  Inputs inputs(request);
  inputs.require_square("eigs");
  const std::int64_t rows = inputs.header().rows, most = std::min<std::int64_t>(rows, 64);
  const std::int64_t pairs = request.pairs.value_or(std::min<std::int64_t>(rows, 6));
  if (pairs > most)
    throw weft::ArgumentError("-k is " + std::to_string(pairs) + ", but the most is " +
                              std::to_string(most));
  // Three bases of three blocks each, the residuals, and the result.
  const AnyMatrix matrix = inputs.load_matrix(static_cast<int>(13 * pairs + 20));
  Report report = describe(request, matrix);
  const weft::EigenResult found = std::visit(
      [&](auto space, const auto& A) { return search(space, request, A, inputs, pairs, report); },
      chosen, matrix);
  report.add("status", to_string(found.status));
  report.add("iterations", found.iterations);
  report.add("residual", found.residuals.empty() ? 0 : std::ranges::max(found.residuals));
  report.add("eigenvalues", found.values);
  if (!found.converged()) {
    const bool cut_short = found.status == weft::SolveStatus::iteration_limit;
    report.fail(
        "lobpcg didn't converge: " + std::string(found.message) +
        (cut_short ? "; try a larger --max-iters or --rtol, or for elasticity --coordinates" : ""));
  }
  return report;
}

}  // namespace command
