// Integer collectives of a warp. All its lanes must call together.
#pragma once

#include <weft/detail/minmax.hpp>
#include <weft/impl/cuda/runtime/launch.cuh>

namespace weft::detail::gpu {

__device__ inline unsigned lanes_below() { return (1U << lane_rank()) - 1; }

__device__ inline unsigned warp_or(unsigned bits) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return __reduce_or_sync(whole_warp, bits);
#else
  for (int gap = 1; gap < warp_size; gap *= 2) bits |= __shfl_xor_sync(whole_warp, bits, gap);
  return bits;
#endif
}

/// The sum of the counts of this lane and those below it.
__device__ inline int inclusive_sum(int count) {
#pragma unroll
  for (int gap = 1; gap < warp_size; gap *= 2) {
    const int lower = __shfl_up_sync(whole_warp, count, gap);
    if (lane_rank() >= gap) count += lower;
  }
  return count;
}

__device__ inline int from_last_lane(int value) {
  return __shfl_sync(whole_warp, value, warp_size - 1);
}

/// Reserves `count` places of a list for this lane, with one atomic for the warp, and returns the
/// first. The lanes' places are in their order, so that neighbouring rows stay together.
__device__ inline int reserve(int* size, int count) {
  if (!__any_sync(whole_warp, count > 0)) return 0;
  const int through = inclusive_sum(count);
  return from_last_lane(lane_rank() == warp_size - 1 ? atomicAdd(size, through) : 0) + through -
         count;
}

/// An index into shared memory with a gap after each 32 words, so that strides which are powers of
/// two meet no bank conflicts.
__host__ __device__ constexpr int padded(int index) { return index + index / warp_size; }

__device__ inline void order_pair(int& low, int& high) {
  const int least = min(low, high);
  high = max(low, high);
  low = least;
}

/// Sorts each bitonic run of `2 * gap` keys.
template <int Items>
__device__ void clean_halves(int (&keys)[Items], int gap) {
#pragma unroll
  for (int step = Items / 2; step > 0; step /= 2) {
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if (step <= gap && (i & step) == 0) order_pair(keys[i], keys[i | step]);
    }
  }
}

/// A bitonic sort of the first `n` keys. Each lane holds `Items` consecutive ones, and those from
/// `n` on must be the highest int.
template <int Items>
__device__ void warp_sort(int (&keys)[Items], int n) {
#pragma unroll
  for (int run = 2; run <= Items; run *= 2) {
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if ((i & run / 2) == 0) order_pair(keys[i], keys[i ^ (run - 1)]);
    }
    clean_halves(keys, run / 4);
  }
  const auto keep = [](int own, int other, int gap) {
    return (lane_rank() & gap) == 0 ? min(own, other) : max(own, other);
  };
#pragma unroll 1
  for (int sorted = 1; sorted * Items < n; sorted *= 2) {  // lanes in a sorted run
    int mirror[Items];
#pragma unroll
    for (int i = 0; i < Items; ++i)
      mirror[i] = __shfl_xor_sync(whole_warp, keys[Items - 1 - i], 2 * sorted - 1);
#pragma unroll
    for (int i = 0; i < Items; ++i) keys[i] = keep(keys[i], mirror[i], sorted);
#pragma unroll 1
    for (int gap = sorted / 2; gap > 0; gap /= 2) {
#pragma unroll
      for (int& key : keys) key = keep(key, __shfl_xor_sync(whole_warp, key, gap), gap);
    }
    clean_halves(keys, Items / 2);
  }
}

}  // namespace weft::detail::gpu
