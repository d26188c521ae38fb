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
#include <weft/sparse/structure.hpp>
#include <weft/tuned/tuned_matrix.hpp>

namespace weft::detail {

template <class Matrix>
MatrixStudy study_hermitian(const char* name, const Matrix& A) {
  if constexpr (DistributedMatrixLike<Matrix>) {
    A.check_square("eigs");
  } else if (A.rows() != A.cols()) {
    fail<DimensionError>("eigs: ", name, " is ", A.rows(), " x ", A.cols(), ", but must be square");
  }
  const MatrixStudy study = study_matrix(A);
  if (study.is_hermitian()) return study;
  fail<ArgumentError>("eigs: ", name, " isn't symmetric or Hermitian (see row ",
                      study.asymmetric_row + 1, ", column ", study.asymmetric_column + 1,
                      ", counted from 1); it needs both triangles, so a file of one must say "
                      "`symmetric` in its banner");
}

/// The identity where multigrid refuses A, since a search can do without.
template <class Matrix, class T = typename Matrix::value_type,
          class Space = typename Matrix::space_type>
LinearOperator<T, Space> multigrid_if_possible(const Matrix& A,
                                               const DenseMatrix<Double<T>, Space>& modes) {
  try {
    return modes.cols() > 0 ? Multigrid(A, modes) : Multigrid(A);
  } catch (const PivotError&) {
    return {};
  }
}

/// A - shift B, where a null B is the identity.
template <class T, class Space>
auto shifted(const ErasedCsr<T, Space>& A, T shift, const ErasedCsr<T, Space>* B) {
  if (B != nullptr) return weft::add(T{1}, A, -shift, *B);
  const auto identity = identity_matrix<T>(A.space(), A.rows());
  return weft::add(T{1}, A, -shift, ErasedCsr<T, Space>{identity});
}

template <class T, class Space>
distributed::RankMatrix<T, Space> shifted(const distributed::RankMatrix<T, Space>& A, T shift,
                                          const distributed::RankMatrix<T, Space>* B) {
  const distributed::Numbering columns =
      B != nullptr ? A.block.columns.with(B->block.columns.ghosts()) : A.block.columns;
  const auto mass =
      B != nullptr ? B->block.renumbered(columns).csr
                   : submatrix(identity_matrix<T>(A.space(), columns.size()), columns.own(), all);
  return {A.rows, {columns, weft::add(T{1}, A.block.renumbered(columns).csr, -shift, mass)}};
}

/// `iterate(M, options)` runs a stage.
template <class Matrix, class T, class Space, class Iterate>
EigenResult search_in_stages(const Matrix& A, const Matrix* B, std::int64_t rows,
                             const DenseMatrix<Double<T>, Space>& modes,
                             const EigenOptions<T, Space>& options, const Iterate& iterate) {
  const MatrixStudy study = study_hermitian("A", A);
  if (B != nullptr) study_hermitian("the mass matrix", *B);

  // Multigrid approximates the inverse, which brings out the eigenvalues nearest zero. Those are
  // the wanted ones only at that end of a definite matrix.
  LinearOperator<T, Space> M;
  if (rows > 0 && (options.largest ? study.negative_rows : study.positive_rows) == rows)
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
    EigenResult found = iterate(M, stage);
    done = found.iterations += done;
    found.precond = M.is_identity() ? "none" : "amg";
    found.shift = shift;
    if (found.status != SolveStatus::iteration_limit || done >= options.max_iterations)
      return found;
    if (found.values.front() >= shift) continue;
    shift = 1.25 * found.values.front();
    M = {};
    const auto lowered = shifted(A, T(static_cast<RealOf<T>>(shift)), B);
    if constexpr (DistributedMatrixLike<Matrix>) {
      M = multigrid_if_possible(lowered, modes);
    } else {
      M = multigrid_if_possible(Matrix{lowered}, modes);
    }
  }
}

template <class T, class Space>
EigenResult EigsOps<T, Space>::search(const AnyCsr<T, Space>& matrix, const AnyCsr<T, Space>* mass,
                                      DenseMatrixView<T, Space> X,
                                      const DenseMatrix<Double<T>, Space>& modes,
                                      const EigenOptions<T, Space>& options) {
  const ErasedCsr<T, Space> A{matrix}, B{mass != nullptr ? *mass : matrix};
  const TunedMatrix<T, Space> tuned_A = tune(A);
  const auto tuned_B = mass != nullptr ? tune(B) : TunedMatrix<T, Space>();
  return search_in_stages(A, mass != nullptr ? &B : nullptr, A.rows(), modes, options,
                          [&](const auto& M, const auto& stage) {
                            return mass != nullptr ? lobpcg(tuned_A, tuned_B, X, M, stage)
                                                   : lobpcg(tuned_A, X, M, stage);
                          });
}

template <class T, class Space>
EigenResult EigsOps<T, Space>::search(const distributed::RankMatrix<T, Space>& A,
                                      const distributed::RankMatrix<T, Space>* B,
                                      DenseMatrixView<T, Space> X,
                                      const DenseMatrix<Double<T>, Space>& modes,
                                      const EigenOptions<T, Space>& options) {
  const auto real = [](auto value) { return static_cast<double>(value); };
  require_same(communicator_of(A.rows), "eigs",
               {{"largest", real(options.largest)},
                {"max_iterations", real(options.max_iterations)},
                {"whether there is a mass matrix", real(B != nullptr)}});
  return search_in_stages(
      A, B, A.rows.size(), modes, options, [&](const auto& M, const auto& stage) {
        return B != nullptr ? lobpcg(A, *B, X, M, stage) : lobpcg(A, X, M, stage);
      });
}

}  // namespace weft::detail
