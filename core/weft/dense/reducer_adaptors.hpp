// Reducers made from a function, or from other reducers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <weft/dense/tuple.hpp>
#include <weft/macros.hpp>
#include <weft/primitives/order.hpp>
#include <weft/primitives/reducers.hpp>

namespace weft {

namespace detail {

template <Element T, class Join>
struct Monoid {
  using value_type = T;
  T neutral;
  Join join;

  [[nodiscard]] WEFT_HOST_DEVICE T identity() const { return neutral; }
  WEFT_DETAIL_CALLS_FUNCTOR
  WEFT_HOST_DEVICE T operator()(const T& a, const T& b) const { return join(a, b); }
};

template <Reducer R>
struct InOrder : R {
  explicit InOrder(const R& reducer) : R(reducer) {}
  static constexpr bool keeps_order = true;
};

template <class Indices, Reducer... R>
struct Together;
template <std::size_t... I, Reducer... R>
struct Together<std::index_sequence<I...>, R...> {
  using value_type = Tuple<typename R::value_type...>;
  static constexpr bool keeps_order = (KeepsOrder<R> || ...);
  Tuple<R...> parts;

  WEFT_DETAIL_CALLS_FUNCTOR
  [[nodiscard]] WEFT_HOST_DEVICE value_type identity() const {
    return {parts.template get<I>().identity()...};
  }
  template <class T>
  [[nodiscard]] WEFT_HOST_DEVICE value_type of(const T& element, std::int64_t index) const {
    return {lift(parts.template get<I>(), element, index)...};
  }
  template <class... T>
  [[nodiscard]] WEFT_HOST_DEVICE value_type of(const Tuple<T...>& each, std::int64_t index) const {
    static_assert(sizeof...(T) == sizeof...(R), "weft: give together() a value for each reducer");
    return {lift(parts.template get<I>(), each.template get<I>(), index)...};
  }
  WEFT_DETAIL_CALLS_FUNCTOR
  WEFT_HOST_DEVICE value_type operator()(const value_type& a, const value_type& b) const {
    return {parts.template get<I>()(a.template get<I>(), b.template get<I>())...};
  }
};

}  // namespace detail

/// A reducer from its identity and a function:
/// `monoid(0, [] WEFT_HOST_DEVICE(int a, int b) {...})`.
template <Element T, class Join>
[[nodiscard]] detail::Monoid<T, Join> monoid(const T& identity, Join join) {
  return {identity, join};
}

/// `reducer` with its operands kept in order, so that it need only be associative.
template <Reducer R>
[[nodiscard]] detail::InOrder<R> in_order(const R& reducer) {
  return detail::InOrder<R>(reducer);
}

/// Several reductions in one pass, whose result is a `Tuple`. Every reducer gets each element, or
/// its own member if the element is a `Tuple`. Each result has the bits that it would have alone,
/// except that if one reducer is `in_order`, all are reduced in order.
template <Reducer... R>
[[nodiscard]] detail::Together<std::index_sequence_for<R...>, R...> together(const R&... reducers) {
  return {{reducers...}};
}

}  // namespace weft
