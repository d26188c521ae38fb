#pragma once

#include <concepts>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/vector.hpp>
#include <weft/solvers/solve.hpp>
#include <weft/sparse/diagonal.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct JacobiOps {
  static void invert(VectorView<T, Space> diagonal);
  static void apply_in_double(const T* inverse, VectorView<const Double<T>, Space> r,
                              VectorView<Double<T>, Space> z);
};

}  // namespace detail

/// The preconditioner that divides by the diagonal. It keeps no reference to its matrix.
template <Value T, ExecutionSpace Space>
class Jacobi {
 public:
  /// Allocates and waits. Throws DimensionError unless A is square, and PivotError for the first
  /// row whose diagonal is missing, zero, or has no finite inverse.
  template <MatrixLike Matrix>
  explicit Jacobi(const Matrix& A) : inverse_(A.space()) {
    detail::check_square("Jacobi", A);
    inverse_ = diagonal(A);
    detail::JacobiOps<T, Space>::invert(inverse_.view());
  }

  /// z = r / diag(A), queued on z's space. z may be r.
  void operator()(VectorView<const T, Space> r, VectorView<T, Space> z) const {
    detail::check_conform("Jacobi", "the diagonal", inverse_.view(), "r", r);
    multiply(inverse_, r, z);
  }

  /// One in single precision also takes vectors in double, as its matrix does.
  void operator()(VectorView<const detail::Double<T>, Space> r,
                  VectorView<detail::Double<T>, Space> z) const
    requires(!std::same_as<T, detail::Double<T>>)
  {
    detail::check_conform("Jacobi", "the diagonal", inverse_.view(), "r", r);
    detail::check_elementwise("Jacobi", "r", r, "z", z);
    detail::JacobiOps<T, Space>::apply_in_double(inverse_.data(), r, z);
  }

 private:
  Vector<T, Space> inverse_;
};

template <MatrixLike Matrix>
Jacobi(const Matrix&) -> Jacobi<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
