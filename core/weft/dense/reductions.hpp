// The built-in reductions, with the same bits on every space. Each runs on its first input's space,
// in one launch. The form that returns a value waits for it. The form that takes a `Scalar` last
// doesn't wait, and can be captured in a CUDA graph. All but `dot` and the norms also take 32-bit
// and 64-bit integers, whose sums and products wrap.
#pragma once

#include <weft/dense/detail/operands.hpp>
#include <weft/dense/detail/reduction_forms.hpp>
#include <weft/dense/scalar.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/primitives/reducers.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct NormOps {
  using In = VectorView<const T, Space>;

  static void dot(In x, In y, T* result);
  static void norm1(const char* op, In x, RealOf<T>* result);
  static void norm2(const char* op, In x, RealOf<T>* result);
  static void norm_inf(const char* op, In x, RealOf<T>* result);
};

template <class X>
auto norm_ops() {
  assert_value_type<ValueOf<X>>();
  return NormOps<ValueOf<X>, SpaceOf<X>>{};
}

/// The precompiled reduction of a vector `X` by `R`. Fails to compile if its type has none.
template <template <class> class R, class X>
auto reduction_by() {
  using T = ValueOf<X>;
  assert_number_type<T>();
  static_assert(
      requires { typename R<T>; },
      "weft: complex numbers have no order, and so no min or max. Take abs first");
  return ReduceOps<T, SpaceOf<X>, R<T>>::reduce;
}

template <class X, class Y>
void dot(X x, Y y, ValueOf<X>* result) {
  assert_same_type<ValueOf<X>, ValueOf<Y>>();
  check_conform("dot", "x", x, "y", y);
  norm_ops<X>().dot(x, y, result);
}

}  // namespace detail

/// The sum of conj(x[i]) * y[i]. Throws DimensionError if the sizes disagree.
template <VectorLike X, VectorLike Y>
[[nodiscard]] detail::ValueOf<X> dot(const X& x, const Y& y) {
  using T = detail::ValueOf<X>;
  return detail::await<T>(
      x.space(), [&](T* result) { detail::dot(detail::input(x), detail::input(y), result); });
}
template <VectorLike X, VectorLike Y, ScalarLike S>
void dot(const X& x, const Y& y, S&& result) {
  detail::dot(detail::input(x), detail::input(y),
              detail::result_pointer<detail::ValueOf<X>>("dot", result, x.space()));
}

/// The sum of the moduli.
template <VectorLike X>
[[nodiscard]] RealOf<detail::ValueOf<X>> norm1(const X& x) {
  return detail::reduce_to_host("norm1", detail::norm_ops<X>().norm1, x);
}
template <VectorLike X, ScalarLike S>
void norm1(const X& x, S&& result) {
  detail::reduce_into("norm1", detail::norm_ops<X>().norm1, x, result);
}

/// The Euclidean norm. No intermediate overflows or underflows, and a NaN propagates.
template <VectorLike X>
[[nodiscard]] RealOf<detail::ValueOf<X>> norm2(const X& x) {
  return detail::reduce_to_host("norm2", detail::norm_ops<X>().norm2, x);
}
template <VectorLike X, ScalarLike S>
void norm2(const X& x, S&& result) {
  detail::reduce_into("norm2", detail::norm_ops<X>().norm2, x, result);
}

/// The greatest modulus: NaN if any is NaN, and 0 if there are none.
template <VectorLike X>
[[nodiscard]] RealOf<detail::ValueOf<X>> norm_inf(const X& x) {
  return detail::reduce_to_host("norm_inf", detail::norm_ops<X>().norm_inf, x);
}
template <VectorLike X, ScalarLike S>
void norm_inf(const X& x, S&& result) {
  detail::reduce_into("norm_inf", detail::norm_ops<X>().norm_inf, x, result);
}

/// The sum of the elements.
template <VectorLike X>
[[nodiscard]] detail::ValueOf<X> sum(const X& x) {
  return detail::reduce_to_host("sum", detail::reduction_by<Sum, X>(), x);
}
template <VectorLike X, ScalarLike S>
void sum(const X& x, S&& result) {
  detail::reduce_into("sum", detail::reduction_by<Sum, X>(), x, result);
}

/// The product of the elements, which is 1 if there are none.
template <VectorLike X>
[[nodiscard]] detail::ValueOf<X> product(const X& x) {
  return detail::reduce_to_host("product", detail::reduction_by<Product, X>(), x);
}
template <VectorLike X, ScalarLike S>
void product(const X& x, S&& result) {
  detail::reduce_into("product", detail::reduction_by<Product, X>(), x, result);
}

/// The least element: NaN if any is NaN, and infinity if there are none.
template <VectorLike X>
[[nodiscard]] detail::ValueOf<X> min(const X& x) {
  return detail::reduce_to_host("min", detail::reduction_by<Min, X>(), x);
}
template <VectorLike X, ScalarLike S>
void min(const X& x, S&& result) {
  detail::reduce_into("min", detail::reduction_by<Min, X>(), x, result);
}

/// The greatest element: NaN if any is NaN, and minus infinity if there are none.
template <VectorLike X>
[[nodiscard]] detail::ValueOf<X> max(const X& x) {
  return detail::reduce_to_host("max", detail::reduction_by<Max, X>(), x);
}
template <VectorLike X, ScalarLike S>
void max(const X& x, S&& result) {
  detail::reduce_into("max", detail::reduction_by<Max, X>(), x, result);
}

/// `min` and `max`, in one pass.
template <VectorLike X>
[[nodiscard]] Bounds<detail::ValueOf<X>> minmax(const X& x) {
  return detail::reduce_to_host("minmax", detail::reduction_by<MinMax, X>(), x);
}
template <VectorLike X, ScalarLike S>
void minmax(const X& x, S&& result) {
  detail::reduce_into("minmax", detail::reduction_by<MinMax, X>(), x, result);
}

/// `min`, with the lowest index that holds it, or -1.
template <VectorLike X>
[[nodiscard]] Extremum<detail::ValueOf<X>> argmin(const X& x) {
  return detail::reduce_to_host("argmin", detail::reduction_by<ArgMin, X>(), x);
}
template <VectorLike X, ScalarLike S>
void argmin(const X& x, S&& result) {
  detail::reduce_into("argmin", detail::reduction_by<ArgMin, X>(), x, result);
}

/// `max`, with the lowest index that holds it, or -1.
template <VectorLike X>
[[nodiscard]] Extremum<detail::ValueOf<X>> argmax(const X& x) {
  return detail::reduce_to_host("argmax", detail::reduction_by<ArgMax, X>(), x);
}
template <VectorLike X, ScalarLike S>
void argmax(const X& x, S&& result) {
  detail::reduce_into("argmax", detail::reduction_by<ArgMax, X>(), x, result);
}

}  // namespace weft
