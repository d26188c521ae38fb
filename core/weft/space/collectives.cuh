// Reductions inside your own kernels. Every thread of the warp or block calls with its value, and
// every one gets the result. A block may have any size and shape, so its last warp may be partly
// filled. With `count`, only the values of the first `count` threads take part.
//
// Values are joined as a fixed tree, neighbours first, so a result depends on the block's size but
// never on timing. Sums are never fused with the caller's products, and a NaN wins a min or a max.
#pragma once

#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/primitives/reducers.hpp>
#include <weft/space/grid_stride.cuh>
#include <weft/space/launch_size.hpp>

namespace weft {

namespace detail {

inline constexpr int max_block_threads = 1024;

/// Reduces over this warp's threads, which may be fewer than 32. The result is in lane 0.
template <Reducer R>
__device__ typename R::value_type join_warp(const typename R::value_type& value, const R& reducer) {
  const int before = rank_in_block() / gpu::warp_size * gpu::warp_size;
  return gpu::join_lanes(value, min(threads_in_block() - before, gpu::warp_size), reducer);
}

}  // namespace detail

template <Reducer R>
[[nodiscard]] __device__ typename R::value_type warp_reduce(typename R::value_type value, R reducer,
                                                            int count = detail::gpu::warp_size) {
  if (detail::rank_in_block() % detail::gpu::warp_size >= count) value = reducer.identity();
  return detail::gpu::from_lane(detail::join_warp(value, reducer), 0);
}

/// Contains two block barriers, and uses static shared memory for 33 values. Calls may follow each
/// other with no barrier between them.
template <Reducer R>
[[nodiscard]] __device__ typename R::value_type block_reduce(
    typename R::value_type value, R reducer, int count = detail::max_block_threads) {
  using Packed = detail::gpu::Packed<typename R::value_type>;
  constexpr int warp_size = detail::gpu::warp_size;
  // `total` is separate from `parts`, so it can still be read while the next call fills those.
  __shared__ Packed parts[detail::max_block_threads / warp_size];
  __shared__ Packed total;

  const int rank = detail::rank_in_block();
  if (rank >= count) value = reducer.identity();
  value = detail::join_warp(value, reducer);
  if (rank % warp_size == 0) parts[rank / warp_size] = Packed::of(value);
  __syncthreads();
  if (rank < warp_size) {
    const int warps = div_up(detail::threads_in_block(), warp_size);
    value = detail::gpu::join_lanes(parts[detail::min(rank, warps - 1)].get(), warps, reducer);
    if (rank == 0) total = Packed::of(value);
  }
  __syncthreads();
  return total.get();
}

template <class T>
[[nodiscard]] __device__ T warp_sum(T value, int count = detail::gpu::warp_size) {
  return weft::warp_reduce(value, Sum<T>{}, count);
}
template <class T>
[[nodiscard]] __device__ T warp_min(T value, int count = detail::gpu::warp_size) {
  return weft::warp_reduce(value, Min<T>{}, count);
}
template <class T>
[[nodiscard]] __device__ T warp_max(T value, int count = detail::gpu::warp_size) {
  return weft::warp_reduce(value, Max<T>{}, count);
}

template <class T>
[[nodiscard]] __device__ T block_sum(T value, int count = detail::max_block_threads) {
  return weft::block_reduce(value, Sum<T>{}, count);
}
template <class T>
[[nodiscard]] __device__ T block_min(T value, int count = detail::max_block_threads) {
  return weft::block_reduce(value, Min<T>{}, count);
}
template <class T>
[[nodiscard]] __device__ T block_max(T value, int count = detail::max_block_threads) {
  return weft::block_reduce(value, Max<T>{}, count);
}

}  // namespace weft
