// Arithmetic that rounds once per operation under any compiler flags. Our floating-point operations
// go through here, since a fused multiply-add on one space and not on another would change the
// bits. The exception is the host kernels that only the library compiles, which rely on its
// flags instead.
#pragma once

#include <cmath>
#include <concepts>
#include <type_traits>

#include <weft/macros.hpp>

namespace weft::detail {

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

/// An optimisation barrier: the compiler can't contract a multiply and an add across it. nvcc
/// needs none, as it never fuses the `_rn` intrinsics.
template <Real T>
[[gnu::always_inline]] WEFT_HOST_DEVICE inline T opaque(T x) {
#if defined(__CUDA_ARCH__)
#elif defined(__HIP_DEVICE_COMPILE__)
  asm("" : "+v"(x));
#elif defined(__SSE2__)
  asm("" : "+x"(x));
#elif defined(__aarch64__)
  asm("" : "+w"(x));
#else
  asm("" : "+m"(x));
#endif
  return x;
}

/// `opaque`, except in the library's own files. Those are compiled with contraction off, and
/// without the barrier their loops vectorise. Both forms give the same value.
template <Real T>
[[gnu::always_inline]] WEFT_HOST_DEVICE inline T unfused(T x) {
#ifdef WEFT_DETAIL_CONTRACTION_OFF
  return x;
#else
  return opaque(x);
#endif
}

#ifdef __CUDA_ARCH__
#define WEFT_DETAIL_ROUNDED(for_float, for_double, on_host, ...) \
  if constexpr (std::is_same_v<T, float>) {                      \
    return for_float(__VA_ARGS__);                               \
  } else {                                                       \
    return for_double(__VA_ARGS__);                              \
  }
#else
#define WEFT_DETAIL_ROUNDED(for_float, for_double, on_host, ...) return on_host;
#endif

// clang-format off
template <Real T>
WEFT_HOST_DEVICE T add(T a, T b) { WEFT_DETAIL_ROUNDED(__fadd_rn, __dadd_rn, unfused(a) + unfused(b), a, b) }
template <Real T>
WEFT_HOST_DEVICE T sub(T a, T b) { WEFT_DETAIL_ROUNDED(__fsub_rn, __dsub_rn, unfused(a) - unfused(b), a, b) }
template <Real T>
WEFT_HOST_DEVICE T mul(T a, T b) { WEFT_DETAIL_ROUNDED(__fmul_rn, __dmul_rn, unfused(a * b), a, b) }
template <Real T>
WEFT_HOST_DEVICE T div(T a, T b) { WEFT_DETAIL_ROUNDED(__fdiv_rn, __ddiv_rn, a / b, a, b) }
template <Real T>
WEFT_HOST_DEVICE T root(T a) { WEFT_DETAIL_ROUNDED(__fsqrt_rn, __dsqrt_rn, std::sqrt(a), a) }
template <Real T>
WEFT_HOST_DEVICE T modulus(T a) { WEFT_DETAIL_ROUNDED(::fabsf, ::fabs, std::fabs(a), a) }
// clang-format on

#undef WEFT_DETAIL_ROUNDED

// Integers wrap, and other types bring their own operators.
template <class T>
WEFT_HOST_DEVICE T add(const T& a, const T& b)
  requires(!Real<T>)
{
  if constexpr (std::signed_integral<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    return static_cast<T>(static_cast<Unsigned>(a) + static_cast<Unsigned>(b));
  } else {
    return static_cast<T>(a + b);
  }
}

template <class T>
WEFT_HOST_DEVICE T mul(const T& a, const T& b)
  requires(!Real<T>)
{
  if constexpr (std::integral<T>) {
    using Unsigned = unsigned long long;
    return static_cast<T>(static_cast<Unsigned>(a) * static_cast<Unsigned>(b));
  } else {
    return static_cast<T>(a * b);
  }
}

}  // namespace weft::detail
