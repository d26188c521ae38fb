// The search for a pivot among a few lanes of a warp.
#pragma once

#include <weft/batched/detail/numbers.hpp>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/primitives/reducers.hpp>

namespace weft::detail::gpu {

/// The first bits of a modulus, which order as it does. Those of a NaN come last.
__device__ inline int leading_bits(double a) { return __double2hiint(a) & highest<int>; }
__device__ inline int leading_bits(float a) { return __float_as_int(a) & highest<int>; }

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
__device__ Candidate<R> best_of(Candidate<R> best) {
#pragma unroll
  for (int gap = Lanes / 2; gap > 0; gap /= 2) {
    best.consider(
        {__shfl_xor_sync(whole_warp, best.size, gap), __shfl_xor_sync(whole_warp, best.row, gap)});
  }
  return best;
}

/// The best row of a whole warp's candidates. It compares the sizes a word at a time.
template <class R>
__device__ int best_row_of_warp(Candidate<R> own) {
  const double size = own.size;
  const int high = __double2hiint(size), low = __double2loint(size) ^ lowest<int>;
  bool is_best = high == team_max<warp_size>(high);
  is_best &= low == team_max<warp_size>(is_best ? low : lowest<int>);
  return -team_max<warp_size>(is_best ? -own.row : lowest<int>);
}

}  // namespace weft::detail::gpu
