// A search for the smallest eigenvalues runs in stages of doubling length. Where one shows a
// negative eigenvalue, the next is preconditioned by a matrix that is shifted below it.
#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/eigen/eigs.hpp>
#include <weft/eigen/lobpcg.hpp>
#include <weft/multigrid/multigrid.hpp>
#include <weft/solver/study.hpp>
#include <weft/sparse/add.hpp>
#include <weft/sparse/detail/erased_csr.hpp>
#include <weft/sparse/diagonal.hpp>
#include <weft/tuned/tuned_matrix.hpp>

namespace weft::detail {

template <class T, class Space>
MatrixStudy study_hermitian(const char* name, const ErasedCsr<T, Space>& A) {
  if (A.rows() != A.cols())
    fail<DimensionError>("eigs: ", name, " is ", A.rows(), " x ", A.cols(), ", but must be square");
  const MatrixStudy study = study_matrix(A);
  if (study.is_hermitian()) return study;
  fail<ArgumentError>("eigs: ", name, " isn't symmetric or Hermitian (see row ",
                      study.asymmetric_row + 1, ", column ", study.asymmetric_column + 1,
                      ", counted from 1); if its file lists one triangle, say so in the banner");
}

/// The identity where multigrid refuses A, since a search can do without.
template <class T, class Space>
LinearOperator<T, Space> multigrid_if_possible(const ErasedCsr<T, Space>& A,
                                               const DenseMatrix<Double<T>, Space>& modes) {
  try {
    return modes.cols() > 0 ? Multigrid(A, modes) : Multigrid(A);
  } catch (const PivotError&) {
    return {};
  }
}

template <class T, class Space>
EigenResult EigsOps<T, Space>::search(const AnyCsr<T, Space>& matrix, const AnyCsr<T, Space>* mass,
                                      DenseMatrixView<T, Space> X,
                                      const DenseMatrix<Double<T>, Space>& modes,
                                      const EigenOptions<T, Space>& options) {
  using Erased = ErasedCsr<T, Space>;
  const Erased A{matrix};
  const MatrixStudy study = study_hermitian("A", A);
  if (mass != nullptr) study_hermitian("the mass matrix", Erased{*mass});
  const TunedMatrix<T, Space> tuned_A = tune(A);
  const auto tuned_B = mass != nullptr ? tune(Erased{*mass}) : TunedMatrix<T, Space>();

  // Multigrid approximates the inverse, which brings out the eigenvalues nearest zero. Those are
  // the wanted ones only at that end of a definite matrix.
  LinearOperator<T, Space> M;
  if (A.rows() > 0 && (options.largest ? study.negative_rows : study.positive_rows) == A.rows())
    M = multigrid_if_possible(A, modes);

  std::int64_t done = 0;
  EigenOptions<T, Space> stage = options;
  if (options.monitor) {
    stage.monitor = [&](std::int64_t iterations, std::int64_t converged, double residual) {
      return options.monitor(done + iterations, converged, residual);
    };
  }
  double shift = 0;
  for (std::int64_t length = options.largest ? options.max_iterations : 40;; length *= 2) {
    stage.max_iterations = std::min(length, options.max_iterations - done);
    EigenResult found =
        mass != nullptr ? lobpcg(tuned_A, tuned_B, X, M, stage) : lobpcg(tuned_A, X, M, stage);
    done = found.iterations += done;
    found.precond = M.is_identity() ? "none" : "amg";
    found.shift = shift;
    if (found.status != SolveStatus::iteration_limit || done >= options.max_iterations)
      return found;
    if (found.values.front() >= shift) continue;
    shift = 1.25 * found.values.front();
    const auto identity = identity_matrix<T>(A.space(), mass != nullptr ? 0 : A.rows());
    const Erased B{mass != nullptr ? *mass : AnyCsr<T, Space>(identity)};
    const auto shifted = weft::add(T{1}, A, T(static_cast<RealOf<T>>(-shift)), B);
    M = {};
    M = multigrid_if_possible(Erased{shifted}, modes);
  }
}

}  // namespace weft::detail
