// The search for a pivot among a few lanes of a warp.
#pragma once

#include <weft/batched/detail/numbers.hpp>
#include <weft/impl/cuda/runtime/launch.cuh>

namespace weft::detail::gpu {

/// The first 31 bits of `batched::magnitude(a)`, which order as it does.
__device__ inline int leading_bits(double a) {
  return min(__double2hiint(a) & 0x7fffffff, 0x7ff00000);
}
__device__ inline int leading_bits(float a) {
  return min(__float_as_int(a) & 0x7fffffff, 0x7f800000);
}

/// The largest value of each `Lanes` neighbours, in all of them.
template <int Lanes>
__device__ int team_max(int value) {
#if __CUDA_ARCH__ >= 800
  if constexpr (Lanes == warp_size) {
    value = __reduce_max_sync(whole_warp, value);
  } else
#endif
  {
#pragma unroll
    for (int gap = Lanes / 2; gap > 0; gap /= 2)
      value = max(value, __shfl_xor_sync(whole_warp, value, gap));
  }
  return value;
}

/// The first row with the largest size so far.
template <class R>
struct Candidate {
  R size = -1;
  int row = 0;

  __device__ void consider(Candidate other) {
    if (size < other.size || (size == other.size && other.row < row)) *this = other;
  }
};

/// The best of each `Lanes` neighbours' candidates, in all of them.
template <int Lanes, class R>
__device__ int best_row(Candidate<R> best) {
#pragma unroll
  for (int gap = Lanes / 2; gap > 0; gap /= 2) {
    best.consider(
        {__shfl_xor_sync(whole_warp, best.size, gap), __shfl_xor_sync(whole_warp, best.row, gap)});
  }
  return best.row;
}

}  // namespace weft::detail::gpu
