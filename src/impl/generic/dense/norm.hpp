// The Euclidean norm: the root of the plain sum of squares where that is in range, and otherwise of
// the sum that `SquareRange` rescales.
#pragma once

#include <cstdint>

#include <weft/dense/vector_view.hpp>
#include <weft/detail/squares.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/impl/serial/dense/simd_vectors.hpp>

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

/// A GPU has arithmetic to spare, and takes all three sums in one launch. A CPU takes the plain
/// one, and makes a second pass only if it must. The bits are the same.
template <class T, class Space>
void euclidean_norm(VectorView<const T, Space> x, RealOf<T>* result) {
  using R = RealOf<T>;
  if constexpr (HostSpace<Space>) {
    const auto sum_of_squares = [&](R factor) {
      R sum = 0;
      if constexpr (Real<T>) {
        if (factor == 1 && x.stride() == 1) {
          Backend<Space>::reduce("norm2", x.space(), x.size(), Sum<R>{},
                                 simd::Products<T>{x.data(), x.data()}, StoreTo<R>{&sum});
          return sum;
        }
      }
      Backend<Space>::reduce(
          "norm2", x.space(), x.size(), Sum<R>{},
          [=](std::int64_t i) { return squared_modulus(mul(factor, x[i])); }, StoreTo<R>{&sum});
      return sum;
    };
    const R plain = sum_of_squares(1);
    const R factor = SquareRange<R>::factor_for(plain);
    *result = factor == 1 ? root(plain) : div(root(sum_of_squares(factor)), factor);
  } else {
    Backend<Space>::reduce("norm2", x.space(), x.size(), SumSquares<T>{}, ReadFrom{x},
                           StoreNorm<R>{result});
  }
}

}  // namespace weft::detail
