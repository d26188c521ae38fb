// Kernels for contiguous float and double vectors, with the bits of the plain loops.
#pragma once

#include <cstdint>

#include <weft/detail/rounded.hpp>

namespace weft::detail::simd {

// The fewest elements that are worth a thread. It equals the grain of `map`, so that both split a
// vector alike and each range stays in one core's cache.
inline constexpr std::int64_t grain = 4096;

template <Real T>
struct VectorKernels {
  /// The sum of x[i] * y[i] as a tree over leaves, for n > 0.
  static T dot(std::int64_t n, const T* x, const T* y);
  /// w = a * x + b * y, where w may be x or y.
  static void waxpby(std::int64_t n, T a, const T* x, T b, const T* y, T* w);
};

/// The term of a `Sum` that is a dot product.
template <Real T>
struct Products {
  const T* x;
  const T* y;

  T operator()(std::int64_t i) const { return mul(x[i], y[i]); }
  [[nodiscard]] T leaves(std::int64_t begin, std::int64_t end) const {
    return VectorKernels<T>::dot(end - begin, x + begin, y + begin);
  }
};

}  // namespace weft::detail::simd
