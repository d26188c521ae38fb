// Compiles one kernel for several instruction sets, and picks among them at run time.
#pragma once

#include <cstdint>
#include <type_traits>

namespace weft::detail::simd {

enum class Level : std::uint8_t { portable, avx2, avx512 };

/// The lesser of `supported` and the level that `cap` names, if it names any. Throws ArgumentError
/// for an unknown name.
[[nodiscard]] Level capped(Level supported, const char* cap);

/// The best level of this processor, capped by what `WEFT_SIMD` held at the first call.
[[nodiscard]] Level level();

/// Whether this processor is Intel's, whose own prefetcher stops at each 4 KiB.
inline bool is_intel() {
#ifdef __x86_64__
  return __builtin_cpu_is("intel");
#else
  return false;
#endif
}

/// Whether a vector kernel gains by prefetching its streams. On AMD's processors it loses up to
/// a quarter.
inline bool prefetching_pays() { return is_intel(); }

/// The size of a SIMD register in bytes, as a type.
template <int Count>
using Register = std::integral_constant<int, Count>;

// Only the code that is inlined into these functions gets their instruction set. Compiling the file
// once for each set instead would let the linker give an inline function's AVX-512 body to
// every caller.
template <class Kernel>
[[gnu::flatten, gnu::noinline]] auto run_portably(Kernel kernel) {
  return kernel(Register<16>{});
}

#ifdef __x86_64__
template <class Kernel>
[[gnu::flatten, gnu::target("avx2,fma,bmi2")]] auto run_with_avx2(Kernel kernel) {
  return kernel(Register<32>{});
}

template <class Kernel>
[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512bw,avx512dq,fma,bmi2")]] auto run_with_avx512(
    Kernel kernel) {
  return kernel(Register<64>{});
}
#endif

/// Returns `kernel(Register<N>{})`, compiled for the registers of `level()`.
template <class Kernel>
auto dispatch(const Kernel& kernel) {
#ifdef __x86_64__
  static const Level chosen = level();
  if (chosen == Level::avx512) return run_with_avx512(kernel);
  if (chosen == Level::avx2) return run_with_avx2(kernel);
#endif
  return run_portably(kernel);
}

}  // namespace weft::detail::simd
