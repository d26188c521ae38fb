// The SIMD kernels of the tuned products. Their results are bitwise equal to CSR's.
//
// Each sums one *part* of a `sliced::Matrix` or a `stencil::Matrix`. The first parts are the
// windows, whose sums are written in row order, with zero for a long row. The leaves of the long
// rows follow, and have one sum each.
#pragma once

#include <cstdint>

#include <weft/impl/serial/simd/prefetch.hpp>
#include <weft/tuned/detail/sliced.hpp>
#include <weft/tuned/detail/stencil.hpp>

namespace weft::detail::simd {

// A smaller x stays in the L2 cache, and prefetching it only costs instructions.
inline constexpr std::int64_t least_prefetched_bytes = 1 << 20;

/// For a real and contiguous x, with a row of A to each element of a pack.
template <Real T, Real Stored>
struct VectorProducts {
  static void sum(const sliced::Matrix<Stored>& A, std::int64_t part, const T* x, std::int64_t size,
                  T* sums);
  static void sum(const stencil::Matrix<Stored>& A, std::int64_t part, const T* x,
                  std::int64_t size, T* sums);
};

/// An X whose rows are `stride` apart, and have `count` adjacent values each.
template <class T>
struct Lines {
  const T* data;
  std::int64_t rows;
  std::int64_t stride;
  int count;
};

/// As many values as fill a cache line.
template <class T>
inline constexpr int line_width = cache_line / sizeof(T);

/// For any other operand, with a row of X to a pack. A row of A gets `Width` adjacent sums, which
/// is 1 or `line_width`. Those from `X.count` on have any value.
template <Value T, Value Stored, int Width>
struct LineProducts {
  static void sum(const sliced::Matrix<Stored>& A, std::int64_t part, Lines<T> X, T* sums);
  static void sum(const stencil::Matrix<Stored>& A, std::int64_t part, Lines<T> X, T* sums);
};

}  // namespace weft::detail::simd
