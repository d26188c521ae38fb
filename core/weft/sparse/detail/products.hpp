// The checked operands of the sparse products. A type becomes `MatrixLike` by its
// `OperatorTraits`, and an overload of `multiply_into(A, product)` for `Spmv`.
#pragma once

#include <cstdint>

#include <weft/dense/array_view.hpp>
#include <weft/dense/detail/coefficient.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/vector_view.hpp>

namespace weft::detail {

/// y = alpha * A * x + beta * z
template <class T, class Space>
struct Spmv {
  Coefficient<T> alpha;
  VectorView<const T, Space> x;
  Coefficient<T> beta;
  VectorView<const T, Space> z;
  VectorView<T, Space> y;
};

/// A dot product or norm of an `Spmv`'s y, which a format may fuse into the product.
template <class T, class Space>
struct Fusion {
  enum class Kind : std::uint8_t { none, dot, norm };

  Kind kind;
  VectorView<const T, Space> w;  // the dot's first operand
  void* result;                  // a T, or for the norm its real type
};

/// Y = alpha * A * X + beta * Z
template <class T, class Space>
struct Spmm {
  Coefficient<T> alpha;
  DenseMatrixView<const T, Space> X;
  Coefficient<T> beta;
  DenseMatrixView<T, Space> Y;
  DenseMatrixView<const T, Space> Z = Y;

  [[nodiscard]] Spmv<T, Space> column(std::int64_t j) const {
    return {alpha, X.slice(all, j), beta, Z.slice(all, j), Y.slice(all, j)};
  }
};

template <class Stored, class T>
constexpr void assert_multiplies() {
  static_assert(Multiplies<Stored, T>,
                "weft: the vectors must hold the matrix's value type, or that type in double "
                "precision. Convert one with copy(from, to)");
}

template <class Matrix>
void check_square(const char* op, const Matrix& A) {
  if (A.rows() != A.cols()) {
    fail<DimensionError>(op, ": A is ", A.rows(), " x ", A.cols(), ", but must be square");
  }
}

/// Checks a vector against the extent of `A` that it must have.
template <class Matrix, class X>
void check_fits(const char* op, const Matrix& A, std::int64_t extent, const char* name, X x) {
  assert_multiplies<ValueOf<Matrix>, ValueOf<X>>();
  check_same_device(op, "A", A.space(), name, x.space());
  if (x.size() != extent) {
    fail<DimensionError>(op, ": A is ", A.rows(), " x ", A.cols(), ", but ", name, " has ",
                         x.size(), " elements");
  }
}

/// Checks the vectors of y = A x.
template <class Matrix, class X, class Y>
void check_product(const char* op, const Matrix& A, X x, const char* y_name, Y y) {
  assert_same_type<ValueOf<X>, ValueOf<Y>>();
  check_fits(op, A, A.cols(), "x", x);
  check_fits(op, A, A.rows(), y_name, y);
  check_disjoint(op, "x", footprint(x), y_name, footprint(y));
}

}  // namespace weft::detail
