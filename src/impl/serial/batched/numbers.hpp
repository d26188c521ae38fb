// The number types of the batched algorithms on a CPU: SIMD packs with one value from each of
// `Width` systems. Each operation rounds as it does on a single value.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/batched/detail/numbers.hpp>
#include <weft/impl/serial/simd/instructions.hpp>
#include <weft/impl/serial/simd/pack.hpp>

namespace weft::detail::simd {

/// All ones in the lanes where a condition holds.
template <Real R, int Width>
struct Mask {
  using Bits = Pack<std::conditional_t<sizeof(R) == 4, std::int32_t, std::int64_t>, Width>;
  Bits bits;

  friend Mask operator!(Mask a) { return {~a.bits}; }
  friend Mask operator&&(Mask a, Mask b) { return {a.bits & b.bits}; }
  friend Mask operator||(Mask a, Mask b) { return {a.bits | b.bits}; }
  friend bool any(Mask a) { return has_any_bit(a.bits); }
};

template <Real R, int Width>
struct Reals {
  using P = Pack<R, Width>;
  using Condition = Mask<R, Width>;
  using Bits = typename Condition::Bits;
  P items;

  Reals() = default;
  Reals(P pack) : items(pack) {}
  explicit Reals(R item) : items(splat<P>(item)) {}
  explicit Reals(int index) : Reals(static_cast<R>(index)) {}

  friend Reals add(Reals a, Reals b) { return a.items + b.items; }
  friend Reals sub(Reals a, Reals b) { return a.items - b.items; }
  friend Reals mul(Reals a, Reals b) { return a.items * b.items; }
  friend Reals div(Reals a, Reals b) { return a.items / b.items; }
  friend Reals operator-(Reals a) { return -a.items; }
  friend Reals mul_add(Reals a, Reals b, Reals c) {
    add_product(a.items, b.items, c.items);
    return c;
  }
  friend Reals root(Reals a) {
    return pack_of<P>([&](int i) { return std::sqrt(a.items[i]); });
  }
  friend Reals modulus(Reals a) { return P(Bits(a.items) & ~Bits(-P{})); }

  friend Reals conjugated(Reals a) { return a; }
  friend Reals real_part(Reals a) { return a; }
  friend Reals conj_mul(Reals a, Reals b) { return mul(a, b); }
  friend Reals squared_modulus(Reals a) { return mul(a, a); }

  friend Condition operator<(Reals a, Reals b) {
    Condition is_less;
    compare_less(a.items, b.items, is_less.bits);
    return is_less;
  }
  /// For numbers that aren't NaN.
  friend Condition operator==(Reals a, Reals b) { return !(a < b || b < a); }
  friend Reals select(Condition condition, Reals if_so, Reals if_not) {
    return P((condition.bits & Bits(if_so.items)) | (~condition.bits & Bits(if_not.items)));
  }
};

/// The real parts in one pack, and the imaginary ones in another.
template <Real R, int Width>
class Complexes {
  using Part = Reals<R, Width>;

 public:
  Complexes() = default;
  Complexes(Part real, Part imag) : real_(real), imag_(imag) {}
  explicit Complexes(Part real) : Complexes(real, Part(0)) {}
  explicit Complexes(Complex<R> z) : Complexes(Part(z.real()), Part(z.imag())) {}

  [[nodiscard]] Part real() const { return real_; }
  [[nodiscard]] Part imag() const { return imag_; }

  friend Complexes add(Complexes a, Complexes b) {
    return {add(a.real_, b.real_), add(a.imag_, b.imag_)};
  }
  friend Complexes sub(Complexes a, Complexes b) {
    return {sub(a.real_, b.real_), sub(a.imag_, b.imag_)};
  }
  friend Complexes mul(Complexes a, Complexes b) {
    return {sub(mul(a.real_, b.real_), mul(a.imag_, b.imag_)),
            add(mul(a.real_, b.imag_), mul(a.imag_, b.real_))};
  }
  friend Complexes mul(Part a, Complexes b) { return {mul(a, b.real_), mul(a, b.imag_)}; }
  friend Complexes div(Complexes a, Part b) { return {div(a.real_, b), div(a.imag_, b)}; }

  friend Complexes conjugated(Complexes a) { return {a.real_, -a.imag_}; }
  friend Part real_part(Complexes a) { return a.real_; }
  friend Complexes conj_mul(Complexes a, Complexes b) { return mul(conjugated(a), b); }
  friend Part squared_modulus(Complexes a) {
    return add(mul(a.real_, a.real_), mul(a.imag_, a.imag_));
  }

  friend Complexes select(Mask<R, Width> condition, Complexes if_so, Complexes if_not) {
    return {select(condition, if_so.real_, if_not.real_),
            select(condition, if_so.imag_, if_not.imag_)};
  }

 private:
  Part real_;
  Part imag_;
};

/// `a` with one lane from `b`.
template <int Lane, class R, int Width>
Reals<R, Width> with_lane(Reals<R, Width> a, Reals<R, Width> b) {
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    return __builtin_shufflevector(a.items, b.items, (I == Lane ? I + Width : I)...);
  }(std::make_integer_sequence<int, Width>{});
}

template <int Lane, class R, int Width>
Complexes<R, Width> with_lane(Complexes<R, Width> a, Complexes<R, Width> b) {
  return {with_lane<Lane>(a.real(), b.real()), with_lane<Lane>(a.imag(), b.imag())};
}

/// The pack that stands for `U` in an algorithm whose precision is `R`. An `int` is held as an `R`.
template <class U, Real R, int Width>
using NumbersFor = std::conditional_t<ComplexValue<U>, Complexes<R, Width>, Reals<R, Width>>;

}  // namespace weft::detail::simd

namespace weft::detail::batched {

template <class R, int Width>
struct NumberTraits<simd::Reals<R, Width>> {
  using Precision = R;
  using Real = simd::Reals<R, Width>;
  using Index = Real;
};

template <class R, int Width>
struct NumberTraits<simd::Complexes<R, Width>> : NumberTraits<simd::Reals<R, Width>> {};

}  // namespace weft::detail::batched
