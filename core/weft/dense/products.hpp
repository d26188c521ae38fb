// Products of dense matrices, through cuBLAS or the host's BLAS, each loaded on first use. Their
// last bits may differ between spaces and thread counts.
//
// Each is queued on its output's space. `alpha` and `beta` are numbers or `Scalar`s, and with
// beta == 0 the output is not read. An input matrix may be a view's `transposed()` or `adjoint()`.
// Any strides will do, but an operand that BLAS can't take as it is goes through a temporary.
// Sizes that disagree throw DimensionError, and an output that overlaps an input ArgumentError.
#pragma once

#include <weft/dense/array_view.hpp>
#include <weft/dense/detail/coefficient.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/detail/product.hpp>
#include <weft/dense/vector_view.hpp>

namespace weft {

/// y = alpha * A * x + beta * y.
template <class Alpha, detail::DenseFactor Matrix, VectorLike X, class Beta, VectorLike Y>
void gemv(const Alpha& alpha, const Matrix& A, const X& x, const Beta& beta, Y&& y) {
  using T = detail::ValueOf<Y>;
  detail::assert_value_type<T, detail::ValueOf<Matrix>, detail::ValueOf<X>>();
  const auto out = detail::output(y);
  detail::check_same_device("gemv", "A", A.space(), "y", out.space());
  detail::check_same_device("gemv", "x", x.space(), "y", out.space());
  const detail::DenseProduct<T> product{
      detail::coefficient("gemv", "alpha", alpha, out), detail::factor_of(A),
      detail::strided_matrix(detail::input(x)), detail::coefficient("gemv", "beta", beta, out),
      detail::strided_matrix(out)};
  detail::check_gemv(product.A.region(), product.B.region(), product.C.region());
  detail::DenseProductOps<T, detail::SpaceOf<Y>>::multiply("gemv", out.space(), product);
}

/// y = A * x.
template <detail::DenseFactor Matrix, VectorLike X, VectorLike Y>
void gemv(const Matrix& A, const X& x, Y&& y) {
  weft::gemv(1, A, x, 0, y);
}

/// C = alpha * A * B + beta * C.
template <class Alpha, detail::DenseFactor Left, detail::DenseFactor Right, class Beta,
          DenseMatrixLike Result>
void gemm(const Alpha& alpha, const Left& A, const Right& B, const Beta& beta, Result&& C) {
  using T = detail::ValueOf<Result>;
  detail::assert_value_type<T, detail::ValueOf<Left>, detail::ValueOf<Right>>();
  const auto out = detail::output(C);
  detail::check_same_device("gemm", "A", A.space(), "C", out.space());
  detail::check_same_device("gemm", "B", B.space(), "C", out.space());
  const detail::DenseProduct<T> product{
      detail::coefficient("gemm", "alpha", alpha, out), detail::factor_of(A), detail::factor_of(B),
      detail::coefficient("gemm", "beta", beta, out), detail::strided_matrix(out)};
  detail::check_gemm(product.A.region(), product.B.region(), product.C.region());
  detail::DenseProductOps<T, detail::SpaceOf<Result>>::multiply("gemm", out.space(), product);
}

/// C = A * B.
template <detail::DenseFactor Left, detail::DenseFactor Right, DenseMatrixLike Result>
void gemm(const Left& A, const Right& B, Result&& C) {
  weft::gemm(1, A, B, 0, C);
}

}  // namespace weft
