// Operations on packs that the compiler does item by item, unless each is itself compiled for its
// instruction set. Packs pass by reference, since the sets differ in their calling conventions.
#pragma once

#include <cmath>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <weft/impl/serial/simd/pack.hpp>

namespace weft::detail::simd {

template <class P, class Bits>
void compare_less(const P& a, const P& b, Bits& is_less) {
  is_less = Bits(a < b);
#ifdef __x86_64__
  // g++ 12 crashes when it folds such masks for SSE2.
  if constexpr (sizeof(P) == 16) asm("" : "+x"(is_less));
#endif
}

template <class Bits>
bool has_any_bit(const Bits& bits) {
  return !is_zero(bits);
}

/// sum += a * b, with one rounding.
template <class P>
void add_product(const P& a, const P& b, P& sum) {
  sum = pack_of<P>([&](int i) { return std::fma(a[i], b[i], sum[i]); });
}

// Unless g++ inlines these, they meet packs that their callers haven't aligned.
#if defined(__x86_64__) && (defined(__clang__) || !defined(__NO_INLINE__))
template <class P, class Bits>
  requires(sizeof(P) == 64)
[[gnu::target("avx512f,avx512dq")]] void compare_less(const P& a, const P& b, Bits& is_less) {
  is_less = Bits(a < b);
}

template <class Bits>
  requires(sizeof(Bits) == 32)
[[gnu::target("avx2")]] bool has_any_bit(const Bits& bits) {
  return _mm256_testz_si256(__m256i(bits), __m256i(bits)) == 0;
}

template <class Bits>
  requires(sizeof(Bits) == 64)
[[gnu::target("avx512f")]] bool has_any_bit(const Bits& bits) {
  return _mm512_test_epi32_mask(__m512i(bits), __m512i(bits)) != 0;
}

template <class P>
  requires(sizeof(P) == 32)
[[gnu::target("avx2,fma")]] void add_product(const P& a, const P& b, P& sum) {
  if constexpr (width_of<P> == 8) {
    sum = _mm256_fmadd_ps(a, b, sum);
  } else {
    sum = _mm256_fmadd_pd(a, b, sum);
  }
}

template <class P>
  requires(sizeof(P) == 64)
[[gnu::target("avx512f")]] void add_product(const P& a, const P& b, P& sum) {
  if constexpr (width_of<P> == 16) {
    sum = _mm512_fmadd_ps(a, b, sum);
  } else {
    sum = _mm512_fmadd_pd(a, b, sum);
  }
}
#endif

}  // namespace weft::detail::simd
