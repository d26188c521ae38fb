// Tall-skinny blocks: dense matrices of many rows and up to 256 columns, in any layout, with the
// same bits on every space. Each call is queued on its output's space, and doesn't wait.
// `inner_products` and `orthonormalise` allocate their work space.
//
// Shapes that disagree throw DimensionError, more columns LimitError, and an output that overlaps
// an input ArgumentError, except where a call allows it.
#pragma once

#include <weft/batched/detail/ops.hpp>
#include <weft/dense/array_view.hpp>

namespace weft {

/// C = X' Y, where X' is the conjugate transpose. X and Y may be the same.
template <DenseMatrixLike Left, DenseMatrixLike Right, DenseMatrixLike Result>
void inner_products(const Left& X, const Right& Y, Result&& C) {
  using T = detail::ValueOf<Result>;
  detail::assert_value_type<T, detail::ValueOf<Left>, detail::ValueOf<Right>>();
  detail::check_same_device("inner_products", "X", X.space(), "C", C.space());
  detail::check_same_device("inner_products", "Y", Y.space(), "C", C.space());
  detail::TallOps<T, detail::SpaceOf<Result>>::inner_products(X.view(), Y.view(),
                                                              detail::output(C));
}

/// Y = alpha * X * C + beta * Y. Y may be X, or its first columns. `alpha` and `beta` are numbers
/// or `Scalar`s, and with beta == 0 Y is not read.
template <class Alpha, DenseMatrixLike Block, DenseMatrixLike Weights, class Beta,
          DenseMatrixLike Result>
void linear_combinations(const Alpha& alpha, const Block& X, const Weights& C, const Beta& beta,
                         Result&& Y) {
  using T = detail::ValueOf<Result>;
  const char* op = "linear_combinations";
  detail::assert_value_type<T, detail::ValueOf<Block>, detail::ValueOf<Weights>>();
  const auto out = detail::output(Y);
  detail::check_same_device(op, "X", X.space(), "Y", out.space());
  detail::check_same_device(op, "C", C.space(), "Y", out.space());
  detail::TallOps<T, detail::SpaceOf<Result>>::linear_combinations(
      detail::coefficient(op, "alpha", alpha, out), X.view(), C.view(),
      detail::coefficient(op, "beta", beta, out), out);
}

/// Y = X * C.
template <DenseMatrixLike Block, DenseMatrixLike Weights, DenseMatrixLike Result>
void linear_combinations(const Block& X, const Weights& C, Result&& Y) {
  weft::linear_combinations(1, X, C, 0, Y);
}

/// norms[j] = norm2(column j of X), with its bits.
template <DenseMatrixLike Block, VectorLike Norms>
void column_norms(const Block& X, Norms&& norms) {
  using T = detail::ValueOf<Block>;
  detail::assert_value_type<T>();
  detail::assert_same_type<RealOf<T>, detail::ValueOf<Norms>>();
  detail::check_same_device("column_norms", "X", X.space(), "norms", norms.space());
  detail::TallOps<T, detail::SpaceOf<Norms>>::column_norms(X.view(), detail::output(norms));
}

/// X = Q R, where Q takes X's place. X needs at least as many rows as columns. Q's columns are
/// orthonormal to working precision, even if X's are dependent. R is upper triangular, and its
/// diagonal is real and at least 0.
template <DenseMatrixLike Block, DenseMatrixLike Upper>
void orthonormalise(Block&& X, Upper&& R) {
  using T = detail::ValueOf<Block>;
  detail::assert_value_type<T, detail::ValueOf<Upper>>();
  detail::check_same_device("orthonormalise", "R", R.space(), "X", X.space());
  const auto upper = detail::output(R);
  detail::TallOps<T, detail::SpaceOf<Block>>::orthonormalise(detail::output(X), &upper);
}

/// The same without R.
template <DenseMatrixLike Block>
void orthonormalise(Block&& X) {
  using T = detail::ValueOf<Block>;
  detail::assert_value_type<T>();
  detail::TallOps<T, detail::SpaceOf<Block>>::orthonormalise(detail::output(X), nullptr);
}

}  // namespace weft
