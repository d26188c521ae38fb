// The long rows of a sliced matrix. One kernel sums each leaf, and another adds up those sums.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/cuda/tuned/walk.cuh>

namespace weft::detail::gpu {

inline constexpr int leaf_threads = 256;
inline constexpr int max_block_leaves = 32;

template <class T, class Stored, class X>
__global__ void __launch_bounds__(leaf_threads, 4)
    leaves_kernel(sliced::Matrix<Stored> A, X x, int block_leaves, Packed<T>* leaf_sums) {
  __shared__ sliced::Header headers[max_block_leaves];
  __shared__ Packed<T> sums[max_block_leaves];
  launch_dependents();
  const std::int64_t first = std::int64_t{blockIdx.x} * block_leaves;
  const int count = static_cast<int>(min(A.pattern.leaf_count - first, block_leaves));
  const std::int64_t slot = A.pattern.leaves[first + min(thread_rank(), count - 1)].slot;
  copy_to_shared(A.pattern.headers + A.pattern.row_slices() + first,
                 count * int{sizeof(sliced::Header)}, headers);
  __syncthreads();
  for (int leaf = warp_rank(); leaf < count; leaf += leaf_threads / warp_size) {
    const sliced::Header header = headers[leaf];
    const int length = header.leaf_length(lane_rank());
    // No sum is ever -0, so the +0 of a lane that has no entry changes no bit.
    const T own =
        sum_lane<T, true, Real<T>>(A, header, {lane_rank(), length, length}, header.steps, x);
    const T sum = join_lanes(own, lanes, Sum<T>{});
    if (lane_rank() == 0) sums[leaf] = Packed<T>::of(sum);
  }
  __syncthreads();
  if (thread_rank() < count) leaf_sums[slot] = sums[thread_rank()];
}

inline constexpr int join_threads = 128;

/// Adds up the leaf sums of each long row `i`, and calls `store(i, part, total)`. `leaf_sums` holds
/// `gridDim.y` arrays one after the other, one for each part of an SpMM's columns, and is
/// overwritten. A thread adds a row of a few leaves alone, and the whole warp adds a longer one.
template <class V, class Store>
__global__ void __launch_bounds__(join_threads)
    join_leaves_kernel(sliced::Pattern pattern, Packed<V>* leaf_sums, Store store) {
  constexpr int block_warps = join_threads / warp_size;
  // Long rows come in clusters, so a warp's lanes take rows that are far apart.
  const std::int64_t row =
      (std::int64_t{gridDim.x} * lane_rank() + blockIdx.x) * block_warps + warp_rank();
  const std::int64_t first = pattern.first_slots[min(row, pattern.long_count)];
  const std::int64_t count = pattern.first_slots[min(row + 1, pattern.long_count)] - first;
  leaf_sums += blockIdx.y * pattern.leaf_count;
  launch_dependents();
  wait_for_dependencies();

  const Sum<V> sum;
  if (count > 0 && count <= parts_per_lane) {
    Slot<V> parts[parts_per_lane];
#pragma unroll
    for (int i = 0; i < parts_per_lane; ++i)
      parts[i].value = leaf_sums[first + min(count - 1, i)].load_coherent();
    store(row, blockIdx.y, join_registers(parts, static_cast<int>(count), sum));
  }
  for (unsigned many = __ballot_sync(whole_warp, count > parts_per_lane); many != 0;
       many &= many - 1) {
    const int owner = __ffs(static_cast<int>(many)) - 1;
    const V total = from_lane(
        join_in_place(leaf_sums + from_lane(first, owner), from_lane(count, owner), sum), 0);
    if (lane_rank() == owner) store(row, blockIdx.y, total);
  }
}

template <class V, class Store>
void join_leaves(const Operation& op, const sliced::Pattern& pattern, Packed<V>* leaf_sums,
                 int parts, const Store& store) {
  const auto kernel = join_leaves_kernel<V, Store>;
  // One row per warp while a single wave of blocks holds them all, and beyond that up to one row
  // per thread.
  const std::int64_t wave = resident_blocks(op, kernel, join_threads);
  const std::int64_t blocks =
      max(div_up(pattern.long_count, join_threads),
          min(div_up(pattern.long_count, join_threads / warp_size), div_up(wave, 2 * parts)));
  Grid grid = grid_for(blocks, join_threads);
  grid.layers = parts;
  launch(op, kernel, dependent_launch(grid), pattern, leaf_sums, store);
}

/// Leaves a long row's total in the slot of its first leaf.
template <class T>
struct KeepTotal {
  const std::int64_t* first_slots;
  Packed<T>* leaf_sums;

  __device__ void operator()(std::int64_t i, unsigned /*part*/, T total) const {
    leaf_sums[first_slots[i]] = Packed<T>::of(total);
  }
};

template <class T, class Stored, class X>
void sum_long_rows(const Operation& op, const sliced::Matrix<Stored>& A, const X& x,
                   Packed<T>* leaf_sums) {
  const auto kernel = leaves_kernel<T, Stored, X>;
  constexpr int warps = leaf_threads / warp_size;
  // Up to four leaves per warp amortise a block's start-up, provided that enough waves remain.
  const std::int64_t rounds =
      A.pattern.leaf_count / (std::int64_t{2} * warps * resident_blocks(op, kernel, leaf_threads));
  const auto block_leaves =
      static_cast<int>(min<std::int64_t>(max(rounds, 1) * warps, max_block_leaves));
  // Not a programmatic dependent launch: x must be complete when this kernel starts, because the
  // later kernels that overlap it read x before their grid dependency sync.
  launch(op, kernel, grid_for(div_up(A.pattern.leaf_count, block_leaves), leaf_threads), A, x,
         block_leaves, leaf_sums);
  if (A.pattern.leaf_count > A.pattern.long_count) {
    join_leaves(op, A.pattern, leaf_sums, 1, KeepTotal<T>{A.pattern.first_slots, leaf_sums});
  }
}

}  // namespace weft::detail::gpu
