// The Euclidean norm: the root of the plain sum of squares where that is in range, and otherwise of
// the sum that `SquareRange` rescales.
#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/detail/squares.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail {

/// All three sums that a norm may turn out to need.
template <Real R>
struct SquareSums {
  R plain;
  R up;
  R down;

  [[nodiscard]] WEFT_HOST_DEVICE R norm() const {
    const R factor = SquareRange<R>::factor_for(plain);
    if (factor == 1) return root(plain);
    return div(root(factor > 1 ? up : down), factor);
  }
};

template <Value T>
struct SumSquares {
  using R = RealOf<T>;
  using value_type = SquareSums<R>;
  using term_type = T;

  [[nodiscard]] WEFT_HOST_DEVICE value_type identity() const { return {}; }
  WEFT_HOST_DEVICE value_type operator()(value_type a, value_type b) const {
    return {add(a.plain, b.plain), add(a.up, b.up), add(a.down, b.down)};
  }
  WEFT_HOST_DEVICE value_type operator()(value_type a, T x) const { return (*this)(a, of(x)); }
  WEFT_HOST_DEVICE static value_type of(T x) {
    return {squared_modulus(x), squared_modulus(mul(SquareRange<R>::up, x)),
            squared_modulus(mul(SquareRange<R>::down, x))};
  }
};

template <Real R>
struct StoreNorm {
  R* result;
  WEFT_HOST_DEVICE void operator()(const SquareSums<R>& sums) const { *result = sums.norm(); }
};

}  // namespace weft::detail
