// Complex numbers that work on every space, and give the same bits on each.
#pragma once

#include <complex>
#include <concepts>

#include <weft/detail/rounded.hpp>
#include <weft/detail/squares.hpp>
#include <weft/macros.hpp>

namespace weft {

/// Has the size, alignment and layout of `std::complex<T>`, and converts to and from it.
/// A product is the textbook one: it doesn't recover an infinity from NaN parts.
template <detail::Real T>
class [[gnu::may_alias]] Complex {
 public:
  using value_type = T;

  Complex() = default;
  WEFT_HOST_DEVICE constexpr Complex(T real, T imag = 0) : real_(real), imag_(imag) {}
  template <detail::Real U>
  WEFT_HOST_DEVICE constexpr explicit(sizeof(U) > sizeof(T)) Complex(const Complex<U>& z)
      : real_(static_cast<T>(z.real())), imag_(static_cast<T>(z.imag())) {}
  constexpr Complex(const std::complex<T>& z) : real_(z.real()), imag_(z.imag()) {}
  constexpr operator std::complex<T>() const { return {real_, imag_}; }

  [[nodiscard]] WEFT_HOST_DEVICE constexpr T real() const { return real_; }
  [[nodiscard]] WEFT_HOST_DEVICE constexpr T imag() const { return imag_; }

  WEFT_HOST_DEVICE friend constexpr bool operator==(Complex a, Complex b) {
    return a.real_ == b.real_ && a.imag_ == b.imag_;
  }
  WEFT_HOST_DEVICE friend constexpr Complex operator-(Complex a) { return {-a.real_, -a.imag_}; }
  WEFT_HOST_DEVICE friend Complex operator+(Complex a, Complex b) {
    return {detail::add(a.real_, b.real_), detail::add(a.imag_, b.imag_)};
  }
  WEFT_HOST_DEVICE friend Complex operator-(Complex a, Complex b) {
    return {detail::sub(a.real_, b.real_), detail::sub(a.imag_, b.imag_)};
  }
  WEFT_HOST_DEVICE friend Complex operator*(Complex a, Complex b) {
    return {detail::sub(product(a.real_, b.real_), product(a.imag_, b.imag_)),
            detail::add(product(a.real_, b.imag_), product(a.imag_, b.real_))};
  }
  WEFT_HOST_DEVICE friend Complex operator*(T a, Complex b) {
    return {detail::mul(a, b.real_), detail::mul(a, b.imag_)};
  }
  WEFT_HOST_DEVICE friend Complex operator*(Complex a, T b) { return b * a; }
  WEFT_HOST_DEVICE friend Complex operator/(Complex a, T b) {
    return {detail::div(a.real_, b), detail::div(a.imag_, b)};
  }

  /// Smith's method, which never squares the divisor.
  WEFT_HOST_DEVICE friend Complex operator/(Complex a, Complex b) {
    if (b.imag_ == 0) return a / b.real_;
    if (detail::modulus(b.real_) < detail::modulus(b.imag_)) {
      a = {a.imag_, -a.real_};
      b = {b.imag_, -b.real_};
    }
    const T ratio = detail::div(b.imag_, b.real_);
    const Complex quotient = smith(a, b, ratio);
    const bool in_range = detail::is_finite(quotient.real_) && detail::is_finite(quotient.imag_) &&
                          detail::is_finite(detail::add(b.real_, b.real_));
    // The sums in Smith's method can overflow only in the top binade. Halving both operands is
    // exact there, and leaves the quotient unchanged.
    return in_range ? quotient : smith(T{0.5} * a, T{0.5} * b, ratio);
  }

  WEFT_HOST_DEVICE Complex& operator+=(Complex b) { return *this = *this + b; }
  WEFT_HOST_DEVICE Complex& operator-=(Complex b) { return *this = *this - b; }
  WEFT_HOST_DEVICE Complex& operator*=(Complex b) { return *this = *this * b; }
  WEFT_HOST_DEVICE Complex& operator/=(Complex b) { return *this = *this / b; }
  WEFT_HOST_DEVICE Complex& operator*=(T b) { return *this = *this * b; }
  WEFT_HOST_DEVICE Complex& operator/=(T b) { return *this = *this / b; }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      Complex z) {
    return out << std::complex<T>(z.real_, z.imag_);
  }

 private:
  // g++ 12 vectorises a complex product into a fused add-subtract even with contraction off.
  WEFT_HOST_DEVICE static T product(T a, T b) { return detail::opaque(detail::mul(a, b)); }

  WEFT_HOST_DEVICE static Complex smith(Complex a, Complex b, T ratio) {
    return Complex(detail::add(a.real_, product(a.imag_, ratio)),
                   detail::sub(a.imag_, product(a.real_, ratio))) /
           detail::add(b.real_, product(b.imag_, ratio));
  }

  T real_;
  T imag_;
};

template <class T>
[[nodiscard]] WEFT_HOST_DEVICE constexpr Complex<T> conj(Complex<T> z) {
  return {z.real(), -z.imag()};
}

/// The squared modulus, as `std::norm`.
template <class T>
[[nodiscard]] WEFT_HOST_DEVICE T norm(Complex<T> z) {
  return detail::add(detail::mul(z.real(), z.real()), detail::mul(z.imag(), z.imag()));
}

/// The modulus. It neither overflows nor underflows, and a NaN in either part gives NaN.
template <class T>
[[nodiscard]] WEFT_HOST_DEVICE T abs(Complex<T> z) {
  const T plain = norm(z);
  const T factor = detail::SquareRange<T>::factor_for(plain);
  return factor == 1 ? detail::root(plain) : detail::div(detail::root(norm(factor * z)), factor);
}

}  // namespace weft
