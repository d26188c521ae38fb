// One large dense matrix, through cuSOLVER or the host's LAPACK, each loaded on first use. The last
// bits may differ between spaces. For many small matrices, see batched/factorisations.hpp.
//
// Each function copies A, which may have any layout, to a result on A's space, and waits. It throws
// DimensionError unless A is square, and ArgumentError if A has an Inf or NaN.
#pragma once

#include <cstdint>

#include <weft/dense/array.hpp>
#include <weft/dense/array_ops.hpp>
#include <weft/dense/detail/columns.hpp>
#include <weft/dense/detail/lapack.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/vector.hpp>

namespace weft {

namespace detail {

template <DenseMatrixLike Matrix>
DenseMatrix<ValueOf<Matrix>, SpaceOf<Matrix>> square_copy(const char* op, const Matrix& A) {
  assert_value_type<ValueOf<Matrix>>();
  if (A.rows() != A.cols())
    fail<DimensionError>(op, ": A is ", A.rows(), " x ", A.cols(), ", but must be square");
  return copy_to(A.space(), A, Layout::column_major);
}

template <class T, class Space>
DenseMatrixView<T, Space> as_matrix(DenseMatrixView<T, Space> X) {
  return X;
}

template <class T, class Space>
DenseMatrixView<T, Space> as_matrix(VectorView<T, Space> x) {
  return {Unchecked{}, x.space(), x.data(), {x.size(), 1}, {x.stride(), 1}};
}

}  // namespace detail

/// The result of `lu` or `cholesky`. It is move-only, and keeps no reference to A.
template <Value T, ExecutionSpace Space>
class DenseFactors {
  using Call = detail::LapackCall<T>;

 public:
  using value_type = T;
  using space_type = Space;

  /// The factors of a matrix with no rows.
  DenseFactors() = default;

  template <DenseMatrixLike Matrix>
  DenseFactors(detail::Unchecked /*tag*/, const Matrix& A, bool has_pivots)
      : has_pivots_(has_pivots),
        factors_(detail::square_copy(name(), A)),
        pivots_(A.space(), has_pivots ? A.rows() : 0) {
    const auto routine = has_pivots ? Call::Routine::getrf : Call::Routine::potrf;
    detail::LapackOps<T, Space>::factor(name(), space(),
                                        {routine, rows(), factors_.data(), pivots_.data()});
  }

  [[nodiscard]] Space space() const noexcept { return factors_.space(); }
  [[nodiscard]] std::int64_t rows() const noexcept { return factors_.rows(); }
  [[nodiscard]] std::int64_t cols() const noexcept { return factors_.cols(); }
  /// From `cholesky`, L with zeros above it. From `lu`, U with L below it, for A's permuted rows.
  [[nodiscard]] const DenseMatrix<T, Space>& factors() const noexcept { return factors_; }

  /// x = A^-1 b, for a vector or the columns of a matrix. It runs on x's space, and waits. x may be
  /// b. Several threads may call it at once.
  template <detail::FewVectors B, detail::FewVectors X>
  void solve(const B& b, X&& x) const {
    const char* op = has_pivots_ ? "lu.solve" : "cholesky.solve";
    detail::assert_value_type<T, detail::ValueOf<B>, detail::ValueOf<X>>();
    detail::check_same_device(op, "the factors", space(), "x", x.space());
    detail::check_same_device(op, "b", b.space(), "x", x.space());
    // The routines only read these two.
    const Call call{has_pivots_ ? Call::Routine::getrs : Call::Routine::potrs, rows(),
                    const_cast<T*>(factors_.data()), const_cast<std::int64_t*>(pivots_.data())};
    detail::LapackOps<T, Space>::solve(op, call, detail::as_matrix(b.view()),
                                       detail::as_matrix(detail::output(x)));
  }

 private:
  [[nodiscard]] const char* name() const { return has_pivots_ ? "lu" : "cholesky"; }

  bool has_pivots_ = false;
  DenseMatrix<T, Space> factors_;
  Vector<std::int64_t, Space> pivots_;
};

/// P A = L U, with partial pivoting. Throws PivotError for a pivot that is zero.
template <DenseMatrixLike Matrix>
[[nodiscard]] DenseFactors<detail::ValueOf<Matrix>, detail::SpaceOf<Matrix>> lu(const Matrix& A) {
  return {detail::Unchecked{}, A, true};
}

/// A = L L', for the Hermitian matrix in A's lower triangle. Throws PivotError unless that is
/// positive definite.
template <DenseMatrixLike Matrix>
[[nodiscard]] DenseFactors<detail::ValueOf<Matrix>, detail::SpaceOf<Matrix>> cholesky(
    const Matrix& A) {
  return {detail::Unchecked{}, A, false};
}

template <Value T, ExecutionSpace Space>
struct Eigenpairs {
  Vector<RealOf<T>, Space> values;  ///< in ascending order
  DenseMatrix<T, Space> vectors;    ///< orthonormal columns, column-major
};

/// All eigenpairs of the Hermitian matrix in A's lower triangle.
template <DenseMatrixLike Matrix>
[[nodiscard]] Eigenpairs<detail::ValueOf<Matrix>, detail::SpaceOf<Matrix>> eigh(const Matrix& A) {
  using T = detail::ValueOf<Matrix>;
  Eigenpairs<T, detail::SpaceOf<Matrix>> pairs{{A.space(), A.rows()},
                                               detail::square_copy("eigh", A)};
  detail::LapackOps<T, detail::SpaceOf<Matrix>>::factor(
      "eigh", A.space(),
      {.routine = detail::LapackCall<T>::Routine::heevd,
       .n = A.rows(),
       .A = pairs.vectors.data(),
       .values = pairs.values.data()});
  return pairs;
}

}  // namespace weft
