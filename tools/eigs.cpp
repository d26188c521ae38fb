// `weft eigs`: the eigenpairs at one end of the spectrum, by LOBPCG.
#include <algorithm>
#include <concepts>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>

#include "command.hpp"
#include "inputs.hpp"
#include "spaces.hpp"
#include "status_line.hpp"

namespace command {
namespace {

void require_symmetry(const std::string& name, const weft::MatrixStudy& study) {
  if (study.is_hermitian()) return;
  throw weft::ArgumentError(name + " isn't symmetric or Hermitian, as eigs needs (see row " +
                            std::to_string(study.asymmetric_row + 1) + ", column " +
                            std::to_string(study.asymmetric_column + 1) +
                            "); if the file lists one triangle, say so in its banner");
}

template <class T>
using Mass = weft::CsrMatrix<T, weft::Serial>;

template <class T>
Mass<T> load_mass(MatrixInput& file, std::int64_t size) {
  Mass<T> mass = file.load_sparse<T>([&](std::int64_t rows, std::int64_t cols) {
    return rows == size && cols == size
               ? ""
               : "must have the matrix's " + std::to_string(size) + " rows and columns";
  });
  require_symmetry("--mass", weft::study_matrix(mass));
  return mass;
}

/// Multigrid approximates the inverse, which brings out the eigenvalues nearest zero. Those are the
/// wanted ones only at that end of a definite matrix.
bool suits_multigrid(const Request& request, const weft::MatrixStudy& study, std::int64_t rows) {
  return rows > 0 && (request.largest ? study.negative_rows : study.positive_rows) == rows;
}

/// A search for the smallest eigenvalues runs in stages of doubling length. Where one shows a
/// negative eigenvalue, the next is preconditioned by a matrix that is shifted below it.
template <class Space, class Matrix>
class Search {
  using T = typename Matrix::value_type;
  using Any = weft::LinearOperator<T, Space>;

 public:
  Search(const Request& request, Space space, const Matrix& host, Inputs& inputs)
      : request_(request),
        space_(space),
        host_(host),
        modes_(modes_for(request, inputs.coordinates, host.rows())),
        has_mass_(inputs.mass.is_given()) {
    if (has_mass_) mass_ = load_mass<T>(inputs.mass, host.rows());
  }

  weft::EigenResult run(std::int64_t pairs, Report& report) {
    const auto A = place(space_, host_);
    const weft::MatrixStudy study = weft::study_matrix(A);
    require_symmetry(request_.matrix, study);
    weft::DenseMatrix<T, Space> X(space_, {A.rows(), pairs}, weft::Layout::column_major);
    weft::EigenResult found;
    const double seconds = seconds_for(space_, [&] {
      if (suits_multigrid(request_, study, A.rows())) precondition_by(A);
      A_ = weft::tune(A);
      if (has_mass_) B_ = weft::tune(place(space_, mass_));
      found = stages(X);
    });
    const bool has_vectors = found.status != weft::SolveStatus::breakdown &&
                             found.status != weft::SolveStatus::not_finite;
    if (!request_.output.empty() && has_vectors) weft::write_matrix_market(request_.output, X);
    report.add("space", Space::name);
    report.add("precond", M_.is_identity() ? "none" : "amg");
    if (shift_ != 0) report.add("shift", shift_);
    report.add("solve_seconds", seconds);
    return found;
  }

 private:
  weft::EigenResult stages(weft::DenseMatrix<T, Space>& X) {
    StatusLine line;
    std::int64_t done = 0;
    weft::EigenOptions<T, Space> options{.largest = request_.largest,
                                         .rtol = request_.eigen_rtol.value_or(weft::default_rtol)};
    if (StatusLine::is_visible()) {
      options.monitor = [&](std::int64_t iterations, std::int64_t converged, double residual) {
        line.show("iteration " + std::to_string(done + iterations) + ": " +
                  std::to_string(converged) + " of " + std::to_string(X.cols()) +
                  " converged, residual " + to_text(residual));
        return true;
      };
    }
    const std::int64_t limit = request_.eigen_iterations;
    for (std::int64_t length = request_.largest ? limit : 40;; length *= 2) {
      options.max_iterations = std::min(length, limit - done);
      weft::EigenResult found =
          has_mass_ ? weft::lobpcg(A_, B_, X, M_, options) : weft::lobpcg(A_, X, M_, options);
      done = found.iterations += done;
      if (found.status != weft::SolveStatus::iteration_limit || done >= limit) return found;
      if (found.values.front() < shift_) shift_below(found.values.front());
    }
  }

  void shift_below(double value) {
    // `add` takes matrices of one type.
    if constexpr (std::same_as<Matrix, Mass<T>>) {
      if (mass_.rows() == 0) mass_ = weft::identity_matrix<T>(weft::Serial{}, host_.rows());
      shift_ = 1.25 * value;
      precondition_by(place(space_, weft::add(T{1}, host_, T{-shift_}, mass_)));
    }
  }

  template <class Placed>
  void precondition_by(const Placed& A) {
    M_ = {};
    try {
      M_ = modes_.size() > 0 ? weft::Multigrid(A, modes_) : weft::Multigrid(A);
    } catch (const weft::PivotError&) {  // NOLINT(bugprone-empty-catch): the search needs no M
    }
  }

  const Request& request_;
  Space space_;
  const Matrix& host_;
  weft::DenseMatrix<double, weft::Serial> modes_;
  bool has_mass_;
  Mass<T> mass_;
  Any A_, B_, M_;
  double shift_ = 0;
};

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
      [&](auto space, const auto& A) {
        return Search(request, space, A, inputs).run(pairs, report);
      },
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
