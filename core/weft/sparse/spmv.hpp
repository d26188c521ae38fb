#pragma once

#include <concepts>
#include <cstdint>

#include <weft/dense/detail/coefficient.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/sparse/csr_view.hpp>
#include <weft/sparse/detail/products.hpp>

namespace weft {

namespace detail {

/// A matrix of `Stored` times vectors of `T`.
template <class T, class Space, class Index, class Offset, class Stored>
struct CsrProductOps {
  using View = CsrView<const Stored, Space, Index, Offset>;

  /// `cuts` is the result of `TunedKernels::cut_rows` for A, or null. `least` is the smallest
  /// column at which x may be read, which is 1 for a one-based matrix.
  static void spmv(View A, const Spmv<T, Space>& product, const void* cuts = nullptr,
                   Index least = 0);
  static void spmm(View A, const Spmm<T, Space>& product);
};

template <class T, CsrLike A>
using CsrProductOpsFor =
    CsrProductOps<T, SpaceOf<A>, typename A::index_type, typename A::offset_type, ValueOf<A>>;

/// Checks that `y` overlaps none of the matrix's arrays.
template <CsrLike Matrix>
void check_outside(const char* op, const Matrix& A, const char* name, const Region& y) {
  check_disjoint(op, "A's offsets", region_of(A.offsets()), name, y);
  check_disjoint(op, "A's columns", region_of(A.columns()), name, y);
  check_disjoint(op, "A's values", region_of(A.values()), name, y);
}

template <class Alpha, class Matrix, class X, class Beta, class Y>
Spmv<ValueOf<Y>, SpaceOf<Y>> checked_spmv(const Alpha& alpha, const Matrix& A, const X& x,
                                          const Beta& beta, Y& y) {
  const auto in = input(x);
  const auto out = output(y);
  check_product("spmv", A, in, "y", out);
  return {coefficient("spmv", "alpha", alpha, out), in, coefficient("spmv", "beta", beta, out), out,
          out};
}

/// Validates a view in any format, which waits. An owner is valid already.
template <class Matrix>
void validate_view([[maybe_unused]] const Matrix& A) {
  if constexpr (Matrix::traits.wraps_operand) {
    validate_operand(A);
  } else if constexpr (requires {
                         { A.view() } -> std::same_as<Matrix>;
                         validate(A);
                       }) {
    validate(A);
  }
}

template <CsrLike Matrix, class T>
void multiply_into(const Matrix& A, const Spmv<T, SpaceOf<Matrix>>& product) {
  check_outside("spmv", A, "y", region_of(product.y));
  CsrProductOpsFor<T, Matrix>::spmv(A.view(), product);
}

}  // namespace detail

/// A sparse matrix in any of weft's formats, owner or view.
template <class A>
concept MatrixLike =
    detail::HasTraits<A> &&
    requires(const A& matrix, const detail::Spmv<detail::ValueOf<A>, detail::SpaceOf<A>>& product) {
      { matrix.rows() } -> std::same_as<std::int64_t>;
      { matrix.cols() } -> std::same_as<std::int64_t>;
      multiply_into(matrix, product);
    };

/// y = alpha * A * x + beta * y, queued on y's space. With beta == 0, y is not read. It needs no
/// set-up. On CSR or a tuned matrix it doesn't wait, and shares the work evenly whatever the row
/// lengths. A matrix in single precision also takes vectors in double, and then sums in double.
/// Throws DimensionError if the sizes disagree, and ArgumentError if y overlaps x or A.
template <class Alpha, MatrixLike Matrix, VectorLike X, class Beta, VectorLike Y>
void spmv(const Alpha& alpha, const Matrix& A, const X& x, const Beta& beta, Y&& y) {
  multiply_into(A, detail::checked_spmv(alpha, A, x, beta, y));
}

/// y = A * x.
template <MatrixLike Matrix, VectorLike X, VectorLike Y>
void spmv(const Matrix& A, const X& x, Y&& y) {
  spmv(1, A, x, 0, y);
}

}  // namespace weft
