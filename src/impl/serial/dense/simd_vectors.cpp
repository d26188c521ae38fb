#include <weft/impl/serial/dense/simd_vectors.hpp>

#include <bit>
#include <cstdint>

#include <weft/impl/serial/primitives/loops.hpp>
#include <weft/impl/serial/simd/dispatch.hpp>
#include <weft/impl/serial/simd/pack.hpp>
#include <weft/impl/serial/simd/prefetch.hpp>
#include <weft/primitives/reducers.hpp>

namespace weft::detail::simd {
namespace {

/// Prefetches `Count` items, half a page past `items`. On Ice Lake, prefetching only into L2 is
/// slower than not prefetching.
template <int Count, class T>
void prefetch_past(const T* items) {
  constexpr int size = sizeof(T);
  for (int i = 0; i < Count; i += cache_line / size) prefetch(items, 2048 / size + i);
}

/// The totals of `Count` leaves, whose indices differ by `apart`. Their loads are interleaved.
template <int Count, int Width, class T>
void dot_of_leaves(const T* x, const T* y, std::int64_t apart, bool prefetches, T* totals) {
  using P = Pack<T, Width>;
  LaneSums<T, Width> sums[Count];
#pragma GCC unroll 1
  for (int step = 0; step < leaf_size; step += lanes) {
    unrolled<Count>([&](auto leaf) {
      const std::int64_t first = leaf * apart * leaf_size + step;
      if (prefetches) {
        prefetch_past<lanes>(x + first);
        prefetch_past<lanes>(y + first);
      }
      unrolled<lanes / Width>([&](auto p) {
        sums[leaf].packs[p] += load<P>(x + first + p * Width) * load<P>(y + first + p * Width);
      });
    });
  }
  unrolled<Count>([&](auto leaf) { totals[leaf * apart] = sums[leaf].total(); });
}

// Leaves are taken 32 at a time, so that their totals join as lanes do, without a branch.
constexpr std::int64_t block_size = std::int64_t{lanes} * leaf_size;

template <class T>
T dot_of_block(std::int64_t n, const T* x, const T* y) {
  const bool prefetches = n == block_size && prefetching_pays();
  const std::int64_t whole = n / leaf_size;
  const T rest = n % leaf_size == 0
                     ? 0
                     : serial::leaf(whole * leaf_size, static_cast<int>(n % leaf_size), Sum<T>{},
                                    Products<T>{x, y});
  return dispatch([=]<int Size>(Register<Size>) {
    constexpr int width = Size / sizeof(T);
    T totals[lanes]{};
    // Two streams keep more cache lines in flight, if the registers can hold both leaves' sums.
    constexpr int abreast = lanes / width <= 4 ? 2 : 1;
    const std::int64_t apart = whole / abreast;
    for (std::int64_t leaf = 0; leaf < apart; ++leaf) {
      dot_of_leaves<abreast, width>(x + leaf * leaf_size, y + leaf * leaf_size, apart, prefetches,
                                    totals + leaf);
    }
    if (const std::int64_t odd = apart * abreast; odd < whole) {
      dot_of_leaves<1, width>(x + odd * leaf_size, y + odd * leaf_size, 0, false, totals + odd);
    }
    if (whole < lanes) totals[whole] = rest;
    return std::bit_cast<LaneSums<T, width>>(totals).total();
  });
}

}  // namespace

template <Real T>
T VectorKernels<T>::dot(std::int64_t n, const T* x, const T* y) {
  return serial::tree(0, div_up(n, block_size), Sum<T>{}, [=](std::int64_t block) {
    const std::int64_t first = block * block_size;
    return dot_of_block(min(n - first, block_size), x + first, y + first);
  });
}

template <Real T>
void VectorKernels<T>::waxpby(std::int64_t n, T a, const T* x, T b, const T* y, T* w) {
  const bool prefetches = prefetching_pays();
  dispatch([=]<int Size>(Register<Size>) {
    constexpr int width = Size / sizeof(T);
    constexpr int stride = 128 / sizeof(T);
    // Two streams keep more cache lines in flight than one. Four measured no better.
    constexpr std::int64_t apart = (128 << 10) / sizeof(T);
    using P = Pack<T, width>;
    const auto one = [&](std::int64_t i) { w[i] = a * x[i] + b * y[i]; };
    const auto many = [&](std::int64_t i) {
      P results[stride / width];
      unrolled<stride / width>([&](auto p) {
        results[p] = a * load<P>(x + i + p * width) + b * load<P>(y + i + p * width);
      });
      unrolled<stride / width>([&](auto p) { store(results[p], w + i + p * width); });
    };

    std::int64_t i = 0;
    // A store across two cache lines costs as much as two.
    for (; i < n && reinterpret_cast<std::uintptr_t>(w + i) % Size != 0; ++i) one(i);
    for (; i + 2 * apart <= n; i += apart) {
      for (const std::int64_t end = i + apart; i < end; i += stride) {
        unrolled<2>([&](auto half) {
          if (prefetches) {
            prefetch_past<stride>(x + i + half * apart);
            prefetch_past<stride>(y + i + half * apart);
          }
          many(i + half * apart);
        });
      }
    }
    for (; i + stride <= n; i += stride) many(i);
    for (; i < n; ++i) one(i);
  });
}

template struct VectorKernels<float>;
template struct VectorKernels<double>;

}  // namespace weft::detail::simd
