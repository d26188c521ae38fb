// Products fused with a reduction. Each reads the matrix once, and is bitwise equal to the separate
// calls that it replaces. A `TunedMatrix` also reduces the rows' sums without reading them back
// from memory. The form that returns a value waits for it, and the form that takes a `Scalar` last
// doesn't. The rules of `spmv` apply.
#pragma once

#include <weft/dense/reductions.hpp>
#include <weft/dense/scalar.hpp>
#include <weft/space/detail/await.hpp>
#include <weft/sparse/detail/products.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

/// The unfused fallback: does the reduction in a pass of its own, after the product has written y.
template <class T, class Space>
void reduce_after(const Fusion<T, Space>& fusion, VectorView<const T, Space> y) {
  using Kind = typename Fusion<T, Space>::Kind;
  if (fusion.kind == Kind::dot) {
    NormOps<T, Space>::dot(fusion.w.on(y.space()), y, static_cast<T*>(fusion.result));
  } else if (fusion.kind == Kind::norm) {
    NormOps<T, Space>::norm2("norm2", y, static_cast<RealOf<T>*>(fusion.result));
  }
}

template <class Matrix, class T, class Space>
void multiply_fused(const Matrix& A, const Spmv<T, Space>& product,
                    const Fusion<T, Space>& fusion) {
  if constexpr (Matrix::traits.takes_fusion) {
    multiply_into(A, product, fusion);
  } else {
    multiply_into(A, product);
    reduce_after<T>(fusion, input(product.y));
  }
}

template <class Matrix, class X, class B, class T, class Space>
void residual(const Matrix& A, X x, B b, VectorView<T, Space> r, RealOf<T>* norm) {
  assert_same_type<T, ValueOf<B>>();
  check_product("residual", A, x, "r", r);
  check_elementwise("residual", "b", b, "r", r);
  multiply_fused(A, Spmv<T, Space>{{T{-1}}, x, {T{1}}, b, r},
                 {Fusion<T, Space>::Kind::norm, b, norm});
}

template <class Matrix, class X, class W, class T, class Space>
void spmv_dot(const Matrix& A, X x, W w, VectorView<T, Space> y, T* result) {
  assert_same_type<T, ValueOf<W>>();
  check_product("spmv_dot", A, x, "y", y);
  check_elementwise("spmv_dot", "w", w, "y", y);
  multiply_fused(A, Spmv<T, Space>{{T{1}}, x, {T{}}, y, y},
                 {Fusion<T, Space>::Kind::dot, w, result});
}

}  // namespace detail

/// r = b - A x, and `norm2(r)`. r may be b.
template <MatrixLike Matrix, VectorLike X, VectorLike B, VectorLike R>
RealOf<detail::ValueOf<R>> residual(const Matrix& A, const X& x, const B& b, R&& r) {
  using Norm = RealOf<detail::ValueOf<R>>;
  return detail::await<Norm>(r.space(), [&](Norm* norm) {
    detail::residual(A, detail::input(x), detail::input(b), detail::output(r), norm);
  });
}
template <MatrixLike Matrix, VectorLike X, VectorLike B, VectorLike R, ScalarLike S>
void residual(const Matrix& A, const X& x, const B& b, R&& r, S&& norm) {
  detail::residual(A, detail::input(x), detail::input(b), detail::output(r),
                   detail::result_pointer<RealOf<detail::ValueOf<R>>>("residual", norm, r.space()));
}

/// y = A x, and `dot(w, y)`. w may be x or y.
template <MatrixLike Matrix, VectorLike X, VectorLike W, VectorLike Y>
detail::ValueOf<Y> spmv_dot(const Matrix& A, const X& x, const W& w, Y&& y) {
  using T = detail::ValueOf<Y>;
  return detail::await<T>(y.space(), [&](T* result) {
    detail::spmv_dot(A, detail::input(x), detail::input(w), detail::output(y), result);
  });
}
template <MatrixLike Matrix, VectorLike X, VectorLike W, VectorLike Y, ScalarLike S>
void spmv_dot(const Matrix& A, const X& x, const W& w, Y&& y, S&& result) {
  detail::spmv_dot(A, detail::input(x), detail::input(w), detail::output(y),
                   detail::result_pointer<detail::ValueOf<Y>>("spmv_dot", result, y.space()));
}

/// y = A x, and `dot(x, y)`, for a square A.
template <MatrixLike Matrix, VectorLike X, VectorLike Y, ScalarLike... S>
  requires(sizeof...(S) <= 1)
auto spmv_dot(const Matrix& A, const X& x, Y&& y, S&&... result) {
  return spmv_dot(A, x, x, y, result...);
}

}  // namespace weft
