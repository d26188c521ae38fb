// The dot products of many vectors with one vector y, which is read once for several of them. Each
// result has the same bits as `dot`. Queued on the output's space; no form waits or allocates.
// Sizes that disagree throw DimensionError, and an output that overlaps an input ArgumentError.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

#include <weft/dense/array_view.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/detail/function_ref.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct MultiDotOps {
  using In = VectorView<const T, Space>;

  /// With a `second`, of y's size and stride, `out` gets each vector's product with y and then that
  /// with `second`.
  static void multi_dot(std::int64_t count, FunctionRef<In(std::int64_t)> x, In y,
                        VectorView<T, Space> out, const T* second = nullptr);
};

template <class T, class Column, class Y, class Out>
void multi_dot(std::int64_t count, const Column& column, Y y, Out out) {
  assert_value_type<T, ValueOf<Y>, ValueOf<Out>>();
  check_same_device("multi_dot", "y", y.space(), "the output", out.space());
  MultiDotOps<T, SpaceOf<Out>>::multi_dot(count, column, y, out);
}

}  // namespace detail

/// out[j] = dot(column j of X, y).
template <DenseMatrixLike Matrix, VectorLike Y, VectorLike Out>
void multi_dot(const Matrix& X, const Y& y, Out&& out) {
  detail::multi_dot<detail::ValueOf<Matrix>>(
      X.cols(), [&](std::int64_t j) { return X.view().slice(all, j); }, detail::input(y),
      detail::output(out));
}

/// out[j] = dot(xs[j], y), for a list of vectors or views such as a `std::vector`.
template <class List, VectorLike Y, VectorLike Out>
  requires VectorLike<decltype(*std::data(std::declval<const List&>()))>
void multi_dot(const List& xs, const Y& y, Out&& out) {
  detail::multi_dot<detail::ValueOf<decltype(*std::data(xs))>>(
      std::ssize(xs), [&](std::int64_t j) { return std::data(xs)[j].view(); }, detail::input(y),
      detail::output(out));
}

/// The same for a list in braces: `multi_dot({a, b, c}, y, out)`.
template <VectorLike Y, VectorLike Out>
void multi_dot(std::initializer_list<VectorView<const detail::ValueOf<Y>, detail::SpaceOf<Y>>> xs,
               const Y& y, Out&& out) {
  multi_dot<decltype(xs)>(xs, y, out);
}

}  // namespace weft
