// Reductions, with the same bits on every space. Each runs on its first input's space, in one
// launch. The form that returns a value waits for it. The form that takes a `Scalar` last doesn't
// wait, and can be captured in a CUDA graph.
#pragma once

#include <weft/dense/reducers.hpp>
#include <weft/dense/scalar.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/detail/await.hpp>
#include <weft/detail/coefficient.hpp>
#include <weft/detail/operands.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct ReductionOps {
  using In = VectorView<const T, Space>;

  static void dot(In x, In y, T* result);
  static void sum(In x, T* result);
  static void norm2(In x, RealOf<T>* result);
};

template <class T, class Space>
struct ExtremeOps {
  using In = VectorView<const T, Space>;

  static void min(In x, T* result);
  static void max(In x, T* result);
};

/// The compiled reductions for a vector `X`, once its type is known to have them.
template <class X>
auto reduction_ops() {
  assert_value_type<ValueOf<X>>();
  return ReductionOps<ValueOf<X>, SpaceOf<X>>{};
}

template <class X>
auto extreme_ops() {
  assert_ordered<ValueOf<X>>();
  assert_value_type<ValueOf<X>>();
  return ExtremeOps<ValueOf<X>, SpaceOf<X>>{};
}

template <class X, class Y>
void dot(X x, Y y, ValueOf<X>* result) {
  assert_same_type<ValueOf<X>, ValueOf<Y>>();
  check_conform("dot", "x", x, "y", y);
  reduction_ops<X>().dot(x, y, result);
}

/// The waiting form of `queue(x, result)`.
template <class X, class In, class Result>
Result reduce_to_host(void (*queue)(In, Result*), const X& x) {
  return await<Result>(x.space(), [&](Result* result) { queue(input(x), result); });
}

/// The form of `queue(x, result)` that doesn't wait.
template <class X, class In, class Result, class S>
void reduce_into(const char* op, void (*queue)(In, Result*), const X& x, S& result) {
  queue(input(x), result_pointer<Result>(op, result, x.space()));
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

/// The sum of the elements.
template <VectorLike X>
[[nodiscard]] detail::ValueOf<X> sum(const X& x) {
  return detail::reduce_to_host(detail::reduction_ops<X>().sum, x);
}
template <VectorLike X, ScalarLike S>
void sum(const X& x, S&& result) {
  detail::reduce_into("sum", detail::reduction_ops<X>().sum, x, result);
}

/// The Euclidean norm. No intermediate overflows or underflows, and a NaN propagates.
template <VectorLike X>
[[nodiscard]] RealOf<detail::ValueOf<X>> norm2(const X& x) {
  return detail::reduce_to_host(detail::reduction_ops<X>().norm2, x);
}
template <VectorLike X, ScalarLike S>
void norm2(const X& x, S&& result) {
  detail::reduce_into("norm2", detail::reduction_ops<X>().norm2, x, result);
}

/// The least element: NaN if any is NaN, and infinity if there are none.
template <VectorLike X>
[[nodiscard]] detail::ValueOf<X> min(const X& x) {
  return detail::reduce_to_host(detail::extreme_ops<X>().min, x);
}
template <VectorLike X, ScalarLike S>
void min(const X& x, S&& result) {
  detail::reduce_into("min", detail::extreme_ops<X>().min, x, result);
}

/// The greatest element: NaN if any is NaN, and minus infinity if there are none.
template <VectorLike X>
[[nodiscard]] detail::ValueOf<X> max(const X& x) {
  return detail::reduce_to_host(detail::extreme_ops<X>().max, x);
}
template <VectorLike X, ScalarLike S>
void max(const X& x, S&& result) {
  detail::reduce_into("max", detail::extreme_ops<X>().max, x, result);
}

}  // namespace weft
