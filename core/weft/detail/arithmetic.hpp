// One spelling of each formula for real and complex values.
#pragma once

#include <limits>

#include <weft/detail/rounded.hpp>
#include <weft/detail/squares.hpp>
#include <weft/macros.hpp>
#include <weft/value.hpp>

namespace weft::detail {

template <Real R>
inline constexpr R epsilon = std::numeric_limits<R>::epsilon();

template <Value T>
WEFT_HOST_DEVICE T conjugated(T a) {
  if constexpr (Real<T>) {
    return a;
  } else {
    return conj(a);
  }
}

template <Value T>
WEFT_HOST_DEVICE RealOf<T> real_part(T a) {
  return Complex<RealOf<T>>(a).real();
}

/// conj(a) * b
template <Value T>
WEFT_HOST_DEVICE T conj_mul(T a, T b) {
  return mul(conjugated(a), b);
}

/// The real part of conj(a) * b.
template <Value T>
WEFT_HOST_DEVICE RealOf<T> real_conj_mul(T a, T b) {
  if constexpr (Real<T>) {
    return mul(a, b);
  } else {
    return add(mul(a.real(), b.real()), mul(a.imag(), b.imag()));
  }
}

template <Value T>
WEFT_HOST_DEVICE RealOf<T> squared_modulus(T a) {
  return real_conj_mul(a, a);
}

template <Real T>
WEFT_HOST_DEVICE Complex<T> mul(T a, Complex<T> b) {
  return a * b;
}

template <Real T>
WEFT_HOST_DEVICE Complex<T> sub(Complex<T> a, Complex<T> b) {
  return a - b;
}

template <Real T>
WEFT_HOST_DEVICE Complex<T> div(Complex<T> a, Complex<T> b) {
  return a / b;
}

template <Real T>
WEFT_HOST_DEVICE Complex<T> div(Complex<T> a, T b) {
  return a / b;
}

template <Real T>
WEFT_HOST_DEVICE T modulus(Complex<T> a) {
  return abs(a);
}

template <Real T>
WEFT_HOST_DEVICE bool is_finite(Complex<T> a) {
  return is_finite(a.real()) && is_finite(a.imag());
}

/// What a sum starts from. Unlike +0, it changes no first term.
template <Value T>
WEFT_HOST_DEVICE T empty_sum() {
  return -T{};
}

/// factor * x. A real factor scales each part alone, so that 1 * (Inf + 2i) has no NaN in it.
template <Value T>
WEFT_HOST_DEVICE T scaled(T factor, T x) {
  if constexpr (ComplexValue<T>) {
    if (factor.imag() == 0) return factor.real() * x;
  }
  return mul(factor, x);
}

/// alpha * x + beta * y. With beta == 0, y is not read.
template <Value T>
WEFT_HOST_DEVICE T combine(T alpha, T x, T beta, const T& y) {
  return beta == T{} ? scaled(alpha, x) : add(scaled(alpha, x), scaled(beta, y));
}

}  // namespace weft::detail
