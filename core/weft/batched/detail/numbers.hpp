// The arithmetic of the small dense algorithms. Their number type `V` is a value, or a SIMD pack
// that holds one value from each of several systems. So they branch on no number, and `select`
// instead.
#pragma once

#include <cmath>
#include <type_traits>

#include <weft/detail/arithmetic.hpp>

namespace weft::detail::batched {

/// A pack specialises this.
template <class V>
struct NumberTraits {
  using Precision = RealOf<V>;
  using Real = RealOf<V>;
  using Index = int;
};

/// `float` or `double`.
template <class V>
using PrecisionOf = typename NumberTraits<V>::Precision;
template <class V>
using RealFor = typename NumberTraits<V>::Real;
/// A row number or a status, for each system.
template <class V>
using IndexFor = typename NumberTraits<V>::Index;

template <class V>
concept HasParts = !std::is_same_v<V, RealFor<V>>;

template <class V>
WEFT_HOST_DEVICE V select(bool condition, V if_so, V if_not) {
  return condition ? if_so : if_not;
}

/// Whether the condition holds in any system.
WEFT_HOST_DEVICE inline bool any(bool condition) { return condition; }

/// A real constant, in each system.
template <class V>
WEFT_HOST_DEVICE V constant(double value) {
  return V(RealFor<V>(static_cast<PrecisionOf<V>>(value)));
}

/// `value`, or NaN for a system whose status isn't 0.
template <class V>
WEFT_HOST_DEVICE V unless_failed(IndexFor<V> status, V value) {
  const RealFor<V> nan(not_a_number<PrecisionOf<V>>);
  if constexpr (HasParts<V>) {
    return select(status == IndexFor<V>(0), value, V(nan, nan));
  } else {
    return select(status == IndexFor<V>(0), value, nan);
  }
}

/// `status`, unless it is 0 and step `k` isn't sound.
template <class Index, class Mask>
WEFT_HOST_DEVICE Index first_failure(Index status, Mask is_sound, int k) {
  return select(!is_sound && status == Index(0), Index(k + 1), status);
}

template <class V>
WEFT_HOST_DEVICE V larger(V a, V b) {
  return select(a < b, b, a);
}

/// The larger of the parts' moduli, and infinity for a NaN. It ranks pivots.
template <class V>
WEFT_HOST_DEVICE RealFor<V> magnitude(V a) {
  if constexpr (HasParts<V>) {
    return larger(magnitude(a.real()), magnitude(a.imag()));
  } else {
    const V most(infinity<PrecisionOf<V>>), size = modulus(a);
    return select(size < most, size, most);
  }
}

template <class R>
WEFT_HOST_DEVICE auto is_positive_and_finite(R a) {
  return constant<R>(0) < a && a < R(infinity<PrecisionOf<R>>);
}

/// Whether the imaginary part is more than rounding errors of numbers of that `size`.
template <HasParts V>
WEFT_HOST_DEVICE auto is_not_real(V a, RealFor<V> size) {
  return mul(root(RealFor<V>(epsilon<PrecisionOf<V>>)), size) < magnitude(a.imag());
}

/// a * b + c, with one rounding.
template <Real T>
WEFT_HOST_DEVICE T mul_add(T a, T b, T c) {
#ifdef __CUDA_ARCH__
  return ::fma(a, b, c);
#else
  return std::fma(a, b, c);
#endif
}

template <HasParts V>
WEFT_HOST_DEVICE V mul_add(V a, V b, V c) {
  return {mul_add(-a.imag(), b.imag(), mul_add(a.real(), b.real(), c.real())),
          mul_add(a.imag(), b.real(), mul_add(a.real(), b.imag(), c.imag()))};
}

/// `factor * a`. A real factor scales each part alone, as in `scaled`.
template <Value T, class V>
WEFT_HOST_DEVICE V times(T factor, V a) {
  if constexpr (ComplexValue<T>) {
    if (factor.imag() != 0) return mul(V(factor), a);
  }
  return mul(RealFor<V>(real_part(factor)), a);
}

/// a = length * phase, where the phase has a modulus of 1.
template <class V>
struct Polar {
  RealFor<V> length;
  V phase;
};

template <class V>
WEFT_HOST_DEVICE Polar<V> polar(V a) {
  using R = RealFor<V>;
  if constexpr (HasParts<V>) {
    const R size = magnitude(a);
    const auto is_zero = size == constant<R>(0);
    const V near_one = select(is_zero, constant<V>(1), div(a, size));
    const R rest = root(squared_modulus(near_one));
    return {mul(size, rest), div(near_one, rest)};
  } else {
    return {modulus(a), select(a < constant<R>(0), constant<R>(-1), constant<R>(1))};
  }
}

/// Divides many numbers by one. It never squares a complex divisor, and is exact where a real
/// division is.
template <class V>
class Divisor {
 public:
  WEFT_HOST_DEVICE explicit Divisor(V by) : size_(real_part(by)) {
    if constexpr (HasParts<V>) {
      size_ = magnitude(by);
      const V near_one = div(by, size_);
      turn_ = div(conjugated(near_one), squared_modulus(near_one));
    }
  }

  WEFT_HOST_DEVICE V operator()(V a) const {
    if constexpr (HasParts<V>) a = mul(a, turn_);
    return div(a, size_);
  }

 private:
  RealFor<V> size_;
  V turn_{};
};

}  // namespace weft::detail::batched
