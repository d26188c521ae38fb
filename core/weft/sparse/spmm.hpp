#pragma once

#include <cstdint>

#include <weft/dense/array_view.hpp>
#include <weft/sparse/detail/products.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

template <CsrLike Matrix, class T>
void multiply_into(const Matrix& A, const Spmm<T, SpaceOf<Matrix>>& product) {
  check_outside("spmm", A, "Y", region_of(product.Y));
  CsrProductOpsFor<T, Matrix>::spmm(A.view(), product);
}

/// SpMM for any format. One that has no kernel for blocks is multiplied column by column.
template <class Matrix, class T, class Space>
void multiply_block(const Matrix& A, const Spmm<T, Space>& product) {
  if constexpr (Matrix::traits.multiplies_blocks) {
    multiply_into(A, product);
  } else {
    for (std::int64_t j = 0; j < product.Y.cols(); ++j) multiply_into(A, product.column(j));
  }
}

}  // namespace detail

/// Y = alpha * A * X + beta * Y for a block of vectors, under the rules of `spmv`, and bitwise
/// equal to it in each column. X and Y may have any layouts. A tuned A and a row-major X are
/// the fastest.
template <class Alpha, MatrixLike Matrix, DenseMatrixLike In, class Beta, DenseMatrixLike Out>
void spmm(const Alpha& alpha, const Matrix& A, const In& X, const Beta& beta, Out&& Y) {
  using T = detail::ValueOf<Out>;
  const char* op = "spmm";
  const auto out = detail::output(Y);
  detail::assert_same_type<T, detail::ValueOf<In>>();
  detail::assert_multiplies<detail::ValueOf<Matrix>, T>();
  detail::check_same_device(op, "A", A.space(), "X", X.space());
  detail::check_same_device(op, "A", A.space(), "Y", Y.space());
  if (X.rows() != A.cols() || Y.rows() != A.rows() || X.cols() != Y.cols()) {
    detail::fail<DimensionError>(op, ": A is ", A.rows(), " x ", A.cols(), ", but X is ", X.rows(),
                                 " x ", X.cols(), " and Y is ", Y.rows(), " x ", Y.cols());
  }
  detail::check_disjoint(op, "X", region_of(X.view()), "Y", region_of(out));
  const detail::Spmm<T, detail::SpaceOf<Out>> product{
      detail::coefficient(op, "alpha", alpha, out), X.view(),
      detail::coefficient(op, "beta", beta, out), out};
  if (out.size() > 0) detail::multiply_block(A, product);
}

/// Y = A * X.
template <MatrixLike Matrix, DenseMatrixLike In, DenseMatrixLike Out>
void spmm(const Matrix& A, const In& X, Out&& Y) {
  spmm(1, A, X, 0, Y);
}

}  // namespace weft
