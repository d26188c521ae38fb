// The arithmetic of the CPU's farthest pair, for each instruction set.
//
// Each `Lane` of a `Vector` serves one pair of points, so the width never changes a sum's order.
// Coordinates are stored as `Packed`, as many to a lane as fit. `step` takes a lane of one point,
// and a vector with the same lane of many others. Vectors pass by reference, since by value their
// calling convention would depend on the instruction set.
#pragma once

#include <cstdint>

#include <weft/detail/rounded.hpp>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace weft::detail::serial {

/// Sums squared differences. Dot products would be quicker, but lose accuracy to cancellation.
template <Real T, int Bytes>
struct RealKernel {
  using Point = T;
  using Packed = T;
  using Lane = T;
  using Vector [[gnu::vector_size(Bytes)]] = T;
  static constexpr int rows = 4;
  static constexpr int bias = 0;

  static void step(Vector& sum, Lane a, const Vector& b) {
    const Vector difference = a - b;
    sum += difference * difference;
  }
};

// The kernels for bytes sum a * (b - bias).

struct PortableByteKernel {
  using Point = std::uint8_t;
  using Packed = std::int32_t;
  using Lane = std::int32_t;
  using Vector [[gnu::vector_size(16)]] = Lane;
  static constexpr int rows = 4;
  static constexpr int bias = 0;

  static void step(Vector& sum, Lane a, const Vector& b) { sum += a * b; }
};

#ifdef __x86_64__

/// Widens to 16 bits, as AVX2's product of bytes saturates.
struct Avx2ByteKernel {
  using Point = std::uint8_t;
  using Packed = std::int16_t;
  using Lane = std::int32_t;
  using Vector [[gnu::vector_size(32)]] = Lane;
  static constexpr int rows = 4;
  static constexpr int bias = 0;

  [[gnu::target("avx2")]] static void step(Vector& sum, Lane a, const Vector& b) {
    sum += Vector(_mm256_madd_epi16(_mm256_set1_epi32(a), __m256i(b)));
  }
};

/// VNNI multiplies unsigned bytes by signed ones. Subtracting the bias makes `b` signed.
struct VnniByteKernel {
  using Point = std::uint8_t;
  using Packed = std::uint8_t;
  using Lane = std::int32_t;
  using Vector [[gnu::vector_size(64)]] = Lane;
  static constexpr int rows = 8;
  static constexpr int bias = 128;

  [[gnu::target("avx512f,avx512vnni")]] static void step(Vector& sum, Lane a, const Vector& b) {
    sum = Vector(_mm512_dpbusd_epi32(__m512i(sum), _mm512_set1_epi32(a), __m512i(b)));
  }
};

#endif

}  // namespace weft::detail::serial
