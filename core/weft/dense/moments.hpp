// The mean and the variance in one pass, without the cancellation of a sum of squares.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/detail/rounded.hpp>
#include <weft/macros.hpp>
#include <weft/value.hpp>

namespace weft {

template <Value T>
struct Moments {
  std::int64_t count;
  T mean;                        ///< 0 if there were no elements
  RealOf<T> squared_deviations;  ///< the sum of |x - mean|^2

  /// The population variance, or with `lost = 1` (degrees of freedom) the sample variance. NaN
  /// unless `count > lost`.
  [[nodiscard]] WEFT_HOST_DEVICE RealOf<T> variance(std::int64_t lost = 0) const {
    using R = RealOf<T>;
    return count > lost ? detail::div(squared_deviations, static_cast<R>(count - lost))
                        : detail::not_a_number<R>;
  }
};

/// Joins `Moments` by the update of Chan, Golub and LeVeque.
template <Value T>
struct MeanVariance {
  using value_type = Moments<T>;
  [[nodiscard]] WEFT_HOST_DEVICE Moments<T> identity() const { return {}; }

  template <class Number>
    requires std::is_constructible_v<T, Number>
  [[nodiscard]] WEFT_HOST_DEVICE Moments<T> of(Number number, std::int64_t /*index*/) const {
    const auto x = static_cast<T>(number);
    return {1, x, square(x - x)};  // NOLINT(misc-redundant-expression): NaN unless x is finite
  }

  WEFT_HOST_DEVICE Moments<T> operator()(const Moments<T>& a, const Moments<T>& b) const {
    using detail::add, detail::mul;
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    const std::int64_t count = a.count + b.count;
    const R share = detail::div(static_cast<R>(b.count), static_cast<R>(count));
    const T gap = add(b.mean, -a.mean);
    return {count, add(a.mean, times(share, gap)),
            add(add(a.squared_deviations, b.squared_deviations),
                mul(square(gap), mul(static_cast<R>(a.count), share)))};
  }

 private:
  using R = RealOf<T>;
  WEFT_HOST_DEVICE static R times(R a, R b) { return detail::mul(a, b); }
  WEFT_HOST_DEVICE static Complex<R> times(R a, Complex<R> b) { return a * b; }
  WEFT_HOST_DEVICE static R square(R x) { return detail::mul(x, x); }
  WEFT_HOST_DEVICE static R square(Complex<R> z) { return norm(z); }
};

}  // namespace weft
