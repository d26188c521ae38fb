// Reducers: how two values join, and the value that changes nothing.
#pragma once

#include <concepts>
#include <limits>
#include <type_traits>

#include <weft/detail/rounded.hpp>
#include <weft/macros.hpp>
#include <weft/value.hpp>

namespace weft {

/// `r(a, b)` joins two values, and must be associative and commutative up to rounding.
/// `r.identity()` is the result for no values. Both must be `WEFT_HOST_DEVICE`.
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

template <class T>
constexpr void assert_ordered() {
  static_assert(std::is_arithmetic_v<T>,
                "weft: min and max need real numbers or integers. Complex numbers have no order: "
                "take abs first");
}

}  // namespace detail

/// For any type with `+`, whose `T{}` is zero.
template <Element T>
struct Sum {
  using value_type = T;
  [[nodiscard]] WEFT_HOST_DEVICE T identity() const { return T{}; }
  WEFT_HOST_DEVICE T operator()(const T& a, const T& b) const { return detail::add(a, b); }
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

}  // namespace weft
