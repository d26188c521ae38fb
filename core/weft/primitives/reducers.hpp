// Reducers: a binary operation that joins two values, and its identity.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <weft/detail/rounded.hpp>
#include <weft/macros.hpp>
#include <weft/value.hpp>

namespace weft {

/// `r(a, b)` joins two values, and must be associative and commutative up to rounding.
/// `r.identity()` is the result for no values. A reducer whose value isn't the element itself also
/// has `r.of(element, index)`, the value of one element. All must be `WEFT_HOST_DEVICE`.
/// The member names `keeps_order`, `any_order` and `term_type` are reserved.
template <class R>
concept Reducer = Element<typename R::value_type> &&
                  requires(const R reducer, const typename R::value_type value) {
                    { reducer.identity() } -> std::convertible_to<typename R::value_type>;
                    { reducer(value, value) } -> std::convertible_to<typename R::value_type>;
                  };

namespace detail {

template <class T>
inline constexpr T highest =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::max();
template <class T>
inline constexpr T lowest =
    std::numeric_limits<T>::has_infinity ? -std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::lowest();

template <class T>
WEFT_HOST_DEVICE constexpr bool is_nan([[maybe_unused]] T x) {
  if constexpr (std::is_floating_point_v<T>) {
    return x != x;  // NOLINT(misc-redundant-expression)
  } else {
    return false;
  }
}

/// Converts the element at `index` to the reducer's `value_type`, by `reducer.of` if there is one.
WEFT_DETAIL_CALLS_FUNCTOR
template <Reducer R, class T>
WEFT_HOST_DEVICE typename R::value_type lift(const R& reducer, const T& element,
                                             [[maybe_unused]] std::int64_t index) {
  using V = typename R::value_type;
  if constexpr (requires { reducer.of(element, index); }) {
    return reducer.of(element, index);
  } else {
    static_assert(std::is_constructible_v<V, T>,
                  "weft: the elements don't convert to the reducer's value_type");
    static_assert(!(std::is_floating_point_v<T> && std::is_integral_v<V>),
                  "weft: this reducer of integers would cut the elements' fractions off. Give it "
                  "their type, as in Sum<double> or monoid(0.0, f)");
    return static_cast<V>(element);
  }
}

template <Reducer R>
struct WithoutOf : R {
  void of() = delete;
};

/// `reducer` with `of` hidden, for values that have been through `lift` already.
template <Reducer R>
auto for_lifted(const R& reducer) {
  if constexpr (requires(typename R::value_type value) { reducer.of(value, std::int64_t{}); }) {
    return WithoutOf<R>{reducer};
  } else {
    return reducer;
  }
}

}  // namespace detail

/// For any type with `+`, whose `T{}` is zero.
template <Element T>
struct Sum {
  using value_type = T;
  [[nodiscard]] WEFT_HOST_DEVICE T identity() const { return T{}; }
  WEFT_HOST_DEVICE T operator()(const T& a, const T& b) const { return detail::add(a, b); }
};

/// For numbers. For a type of your own, supply the identity: `monoid(one, multiply)`.
template <Element T>
  requires std::is_arithmetic_v<T> || Value<T>
struct Product {
  using value_type = T;
  [[nodiscard]] WEFT_HOST_DEVICE T identity() const { return T{1}; }
  WEFT_HOST_DEVICE T operator()(T a, T b) const { return detail::mul(a, b); }
};

/// A NaN wins. The identity is infinity, or an integer type's largest value.
template <Element T>
  requires std::is_arithmetic_v<T>
struct Min {
  using value_type = T;
  [[nodiscard]] WEFT_HOST_DEVICE T identity() const { return detail::highest<T>; }
  WEFT_HOST_DEVICE T operator()(T a, T b) const { return b < a || detail::is_nan(b) ? b : a; }
};

/// A NaN wins. The identity is minus infinity, or an integer type's lowest value.
template <Element T>
  requires std::is_arithmetic_v<T>
struct Max {
  using value_type = T;
  [[nodiscard]] WEFT_HOST_DEVICE T identity() const { return detail::lowest<T>; }
  WEFT_HOST_DEVICE T operator()(T a, T b) const { return a < b || detail::is_nan(b) ? b : a; }
};

template <class T>
struct Bounds {
  T min;
  T max;
};

/// `Min` and `Max` at once.
template <Element T>
  requires std::is_arithmetic_v<T>
struct MinMax {
  using value_type = Bounds<T>;
  [[nodiscard]] WEFT_HOST_DEVICE Bounds<T> identity() const {
    return {detail::highest<T>, detail::lowest<T>};
  }
  [[nodiscard]] WEFT_HOST_DEVICE Bounds<T> of(T x, std::int64_t /*index*/) const { return {x, x}; }
  WEFT_HOST_DEVICE Bounds<T> operator()(Bounds<T> a, Bounds<T> b) const {
    return {Min<T>{}(a.min, b.min), Max<T>{}(a.max, b.max)};
  }
};

template <class T>
struct Extremum {
  T value;
  std::int64_t index;  ///< -1 if there were no elements
};

namespace detail {

template <class T, bool Least>
struct ArgExtreme {
  using value_type = Extremum<T>;

  static constexpr bool any_order = true;
  [[nodiscard]] WEFT_HOST_DEVICE Extremum<T> identity() const {
    return {Least ? highest<T> : lowest<T>, -1};
  }
  [[nodiscard]] WEFT_HOST_DEVICE Extremum<T> of(T x, std::int64_t index) const {
    return {x, index};
  }
  WEFT_HOST_DEVICE Extremum<T> operator()(Extremum<T> a, Extremum<T> b) const {
    // Compared as unsigned, the identity's index of -1 loses every tie.
    const bool b_is_first =
        static_cast<std::uint64_t>(b.index) < static_cast<std::uint64_t>(a.index);
    return (b_is_first ? !beats(a.value, b.value) : beats(b.value, a.value)) ? b : a;
  }

 protected:
  WEFT_HOST_DEVICE static bool beats(T a, T b) { return !(Least ? b <= a : a <= b) && !is_nan(b); }
};

}  // namespace detail

/// The least element and its index. A NaN wins, and then the lowest index.
template <Element T>
  requires std::is_arithmetic_v<T>
struct ArgMin : detail::ArgExtreme<T, true> {};

/// The greatest element and its index. A NaN wins, and then the lowest index.
template <Element T>
  requires std::is_arithmetic_v<T>
struct ArgMax : detail::ArgExtreme<T, false> {};

}  // namespace weft
