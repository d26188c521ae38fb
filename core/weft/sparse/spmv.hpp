#pragma once

#include <concepts>
#include <cstdint>

#include <weft/dense/vector_view.hpp>
#include <weft/detail/coefficient.hpp>
#include <weft/detail/operands.hpp>
#include <weft/sparse/csr_view.hpp>

namespace weft {

namespace detail {

/// The checked operands of y = alpha * A * x + beta * y. A format becomes `MatrixLike` by an
/// overload of `multiply_into(A, product)`.
template <class T, class Space>
struct Spmv {
  Coefficient<T> alpha;
  VectorView<const T, Space> x;
  Coefficient<T> beta;
  VectorView<T, Space> y;
};

template <class T, class Space, class Index, class Offset>
struct CsrOps {
  using View = CsrView<const T, Space, Index, Offset>;

  static void spmv(View A, const Spmv<T, Space>& product);
  /// The sum of the entries at (i, i), for each row i.
  static void diagonal(View A, VectorView<T, Space> out);
};

template <CsrLike A>
using CsrOpsFor = CsrOps<ValueOf<A>, SpaceOf<A>, typename A::index_type, typename A::offset_type>;

/// Checks that writing `y` leaves the matrix alone.
template <CsrLike Matrix>
void check_outside(const char* op, const Matrix& A, const char* name, const Footprint& y) {
  check_disjoint(op, "A's offsets", footprint(A.offsets()), name, y);
  check_disjoint(op, "A's columns", footprint(A.columns()), name, y);
  check_disjoint(op, "A's values", footprint(A.values()), name, y);
}

template <CsrLike Matrix>
void multiply_into(const Matrix& A, const Spmv<ValueOf<Matrix>, SpaceOf<Matrix>>& product) {
  check_outside("spmv", A, "y", footprint(product.y));
  CsrOpsFor<Matrix>::spmv(A.view(), product);
}

/// Checks a vector against the extent of `A` that it must have.
template <class Matrix, class X>
void check_fits(const char* op, const Matrix& A, std::int64_t extent, const char* name, X x) {
  assert_same_type<ValueOf<Matrix>, ValueOf<X>>();
  check_same_device(op, "A", A.space(), name, x.space());
  if (x.size() != extent) {
    fail<DimensionError>(op, ": A is ", A.rows(), " x ", A.cols(), ", but ", name, " has ",
                         x.size(), " elements");
  }
}

}  // namespace detail

/// A sparse matrix in any of weft's formats, owner or view.
template <class A>
concept MatrixLike =
    requires(const A& matrix, const detail::Spmv<detail::ValueOf<A>, detail::SpaceOf<A>>& product) {
      { matrix.rows() } -> std::same_as<std::int64_t>;
      { matrix.cols() } -> std::same_as<std::int64_t>;
      multiply_into(matrix, product);
    };

/// y = alpha * A * x + beta * y, queued on y's space. With beta == 0, y is not read. It needs no
/// set-up, doesn't wait, and shares the work evenly whatever the row lengths. Throws DimensionError
/// if the sizes disagree, and ArgumentError if y overlaps x or A.
template <class Alpha, MatrixLike Matrix, VectorLike X, class Beta, VectorLike Y>
void spmv(const Alpha& alpha, const Matrix& A, const X& x, const Beta& beta, Y&& y) {
  const auto in = detail::input(x);
  const auto out = detail::output(y);
  detail::check_fits("spmv", A, A.cols(), "x", in);
  detail::check_fits("spmv", A, A.rows(), "y", out);
  detail::check_disjoint("spmv", "x", detail::footprint(in), "y", detail::footprint(out));
  multiply_into(A, detail::Spmv<detail::ValueOf<Y>, detail::SpaceOf<Y>>{
                       detail::coefficient("spmv", "alpha", alpha, out), in,
                       detail::coefficient("spmv", "beta", beta, out), out});
}

/// y = A * x.
template <MatrixLike Matrix, VectorLike X, VectorLike Y>
void spmv(const Matrix& A, const X& x, Y&& y) {
  spmv(1, A, x, 0, y);
}

}  // namespace weft
