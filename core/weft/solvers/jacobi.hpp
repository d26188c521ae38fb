#pragma once

#include <weft/dense/elementwise.hpp>
#include <weft/dense/vector.hpp>
#include <weft/solvers/solve.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct JacobiOps {
  static void invert(VectorView<T, Space> diagonal);
};

}  // namespace detail

/// The preconditioner that divides by the diagonal. It keeps no reference to its matrix.
template <Value T, ExecutionSpace Space>
class Jacobi {
 public:
  /// Allocates and waits. Throws DimensionError unless A is square, and PivotError for the first
  /// row whose diagonal is missing, zero, or has no finite inverse.
  template <CsrLike Matrix>
  explicit Jacobi(const Matrix& A) : inverse_(A.space()) {
    detail::check_square("Jacobi", A);
    inverse_ = Vector<T, Space>(A.space(), A.rows(), uninitialized);
    detail::CsrOpsFor<Matrix>::diagonal(A.view(), inverse_.view());
    detail::JacobiOps<T, Space>::invert(inverse_.view());
  }

  /// z = r / diag(A), queued on z's space. z may be r.
  void operator()(VectorView<const T, Space> r, VectorView<T, Space> z) const {
    detail::check_conform("Jacobi", "the diagonal", inverse_.view(), "r", r);
    multiply(inverse_, r, z);
  }

 private:
  Vector<T, Space> inverse_;
};

template <CsrLike Matrix>
Jacobi(const Matrix&) -> Jacobi<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
