// `weft eigs`: the eigenpairs at one end of the spectrum, by LOBPCG.
#include <algorithm>
#include <cstdint>
#include <string>
#include <variant>

#include "command.hpp"
#include "inputs.hpp"
#include "plan.hpp"
#include "spaces.hpp"
#include "status_line.hpp"

namespace command {
namespace {

/// Multigrid approximates the inverse, which brings out the eigenvalues nearest zero. Those are the
/// wanted ones only at that end of a definite matrix.
template <class Matrix>
bool suits_multigrid(const Request& request, const Traits& traits, const Matrix& host) {
  if (!traits.one_signed || host.rows() == 0) return false;
  auto diagonal = weft::Vector<typename Matrix::value_type, weft::Serial>({}, host.rows());
  weft::diagonal(host, diagonal);
  return request.largest == (Complex(diagonal[0]).real() < 0);
}

template <class Space, class Matrix>
weft::EigenResult search(const Request& request, Space space, const Matrix& host,
                         bool takes_multigrid, std::int64_t pairs, Inputs& inputs, Report& report) {
  using T = typename Matrix::value_type;
  using Any = weft::LinearOperator<T, Space>;
  const auto A = place(space, host);
  const auto modes = modes_for(request, inputs.coordinates, A.rows());
  weft::CsrMatrix<T, weft::Serial> mass;
  if (inputs.mass.is_given()) {
    mass = inputs.mass.load_sparse<T>([&](std::int64_t rows, std::int64_t cols) {
      return rows == A.rows() && cols == rows
                 ? ""
                 : "must have the matrix's " + std::to_string(A.rows()) + " rows and columns";
    });
  }

  StatusLine line;
  weft::EigenOptions<T, Space> options{.largest = request.largest,
                                       .rtol = request.eigen_rtol.value_or(weft::default_rtol),
                                       .max_iterations = request.eigen_iterations};
  if (StatusLine::is_visible()) {
    options.monitor = [&](std::int64_t iterations, std::int64_t converged, double residual) {
      line.show("iteration " + std::to_string(iterations) + ": " + std::to_string(converged) +
                " of " + std::to_string(pairs) + " converged, residual " + to_text(residual));
      return true;
    };
  }
  weft::DenseMatrix<T, Space> X(space, {A.rows(), pairs}, weft::Layout::column_major);
  weft::EigenResult found;
  const double seconds = seconds_for(space, [&] {
    Any M;
    if (takes_multigrid) M = modes.size() > 0 ? weft::Multigrid(A, modes) : weft::Multigrid(A);
    const Any tuned = weft::tune(A);
    found = inputs.mass.is_given()
                ? weft::lobpcg(tuned, Any(weft::tune(place(space, mass))), X, M, options)
                : weft::lobpcg(tuned, X, M, options);
  });
  const bool has_vectors =
      found.status != weft::SolveStatus::breakdown && found.status != weft::SolveStatus::not_finite;
  if (!request.output.empty() && has_vectors) weft::write_matrix_market(request.output, X);
  report.add("space", Space::name);
  report.add("precond", takes_multigrid ? "amg" : "none");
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
  const Traits traits = traits_of(matrix);
  if (!traits.asymmetry.empty()) {
    throw weft::ArgumentError(
        request.matrix + " isn't symmetric or Hermitian, as eigs needs (see " + traits.asymmetry +
        "); if the file lists one triangle, say so in its banner");
  }
  Report report = describe(request, matrix);
  const weft::EigenResult found = std::visit(
      [&](auto space, const auto& A) {
        return search(request, space, A, suits_multigrid(request, traits, A), pairs, inputs,
                      report);
      },
      chosen, matrix);
  report.add("status", to_string(found.status));
  report.add("iterations", found.iterations);
  report.add("residual", found.residuals.empty() ? 0 : std::ranges::max(found.residuals));
  report.add("eigenvalues", found.values);
  if (!found.converged()) report.fail("lobpcg didn't converge: " + std::string(found.message));
  return report;
}

}  // namespace command
