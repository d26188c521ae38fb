// Means, variances and counts, in the forms of reductions.hpp. The mean and the variance of
// integers are doubles.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <weft/dense/detail/index_checks.hpp>
#include <weft/dense/detail/reduction_forms.hpp>
#include <weft/dense/scalar.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/primitives/any_indices.hpp>

namespace weft {

namespace detail {

template <class T>
using MeanOf = std::conditional_t<std::integral<T>, double, T>;

template <class T, class Space>
struct StatisticsOps {
  using In = VectorView<const T, Space>;

  static void mean(const char* op, In x, MeanOf<T>* result);
  static void variance(const char* op, In x, RealOf<MeanOf<T>>* result);
  static void count(In x, T value, std::int64_t* result);
};

template <class X>
auto statistics_ops() {
  assert_number_type<ValueOf<X>>();
  return StatisticsOps<ValueOf<X>, SpaceOf<X>>{};
}

template <class Space>
struct HistogramOps {
  static void count(const char* op, AnyIndices x, VectorView<std::int64_t, Space> counts);
};

}  // namespace detail

/// The sum divided by the count, and so NaN if there are no elements.
template <VectorLike X>
[[nodiscard]] detail::MeanOf<detail::ValueOf<X>> mean(const X& x) {
  return detail::reduce_to_host("mean", detail::statistics_ops<X>().mean, x);
}
template <VectorLike X, ScalarLike S>
void mean(const X& x, S&& result) {
  detail::reduce_into("mean", detail::statistics_ops<X>().mean, x, result);
}

/// The population variance: the mean of |x[i] - mean|^2, in one pass. For the sample variance,
/// see `MeanVariance`.
template <VectorLike X>
[[nodiscard]] RealOf<detail::MeanOf<detail::ValueOf<X>>> variance(const X& x) {
  return detail::reduce_to_host("variance", detail::statistics_ops<X>().variance, x);
}
template <VectorLike X, ScalarLike S>
void variance(const X& x, S&& result) {
  detail::reduce_into("variance", detail::statistics_ops<X>().variance, x, result);
}

/// How many elements equal `value`. None equals a NaN.
template <VectorLike X>
[[nodiscard]] std::int64_t count(const X& x, const detail::ValueOf<X>& value) {
  return detail::await<std::int64_t>(x.space(), [&](std::int64_t* result) {
    detail::statistics_ops<X>().count(x.view(), value, result);
  });
}
template <VectorLike X, ScalarLike S>
void count(const X& x, const detail::ValueOf<X>& value, S&& result) {
  detail::statistics_ops<X>().count(
      x.view(), value, detail::result_pointer<std::int64_t>("count", result, x.space()));
}
/// Deleted: truncated to an integer, `value` would count elements that don't equal it.
template <VectorLike X, std::floating_point Fraction, class... S>
  requires std::integral<detail::ValueOf<X>>
void count(const X& x, const Fraction& value, S&&... result) = delete;

/// counts[k] = how many of the integers in `x` equal `k`. Those outside the output are left out.
/// Queued on the output's space; may allocate, and doesn't wait.
template <VectorLike X, VectorLike Counts>
void count_occurrences(const X& x, Counts&& counts) {
  static_assert(std::same_as<detail::ValueOf<Counts>, std::int64_t>, "weft: counts are int64_t");
  const char* op = "count_occurrences";
  const auto out = detail::output(counts);
  const detail::AnyIndices keys = detail::any_indices(op, "x", x, out.space());
  detail::check_disjoint<detail::Footprint>(op, "x", keys, "counts", detail::footprint(out));
  detail::HistogramOps<detail::SpaceOf<Counts>>::count(op, keys, out);
}

}  // namespace weft
