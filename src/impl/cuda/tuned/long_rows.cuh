// The long rows of a sliced matrix. One kernel sums each leaf, and another adds up those sums.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/primitives/join_rows.cuh>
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
    const T own = sum_lane<T, Steps<true, Real<T>>>(A, header, {lane_rank(), length, length},
                                                    header.steps, x);
    const T sum = join_lanes(own, lanes, Sum<T>{});
    if (lane_rank() == 0) sums[leaf] = Packed<T>::of(sum);
  }
  __syncthreads();
  if (thread_rank() < count) leaf_sums[slot] = sums[thread_rank()];
}

/// Adds up the leaf sums of each long row `i`, and calls `store(i, part, total)`. `leaf_sums` holds
/// `gridDim.y` arrays one after the other, one for each part of an SpMM's columns, and is
/// overwritten.
template <class V, class Store>
__global__ void __launch_bounds__(join_threads)
    join_leaves_kernel(sliced::Pattern pattern, Packed<V>* leaf_sums, Store store) {
  const std::int64_t row = row_to_join();
  const std::int64_t first = pattern.first_slots[min(row, pattern.long_count)];
  const std::int64_t count = pattern.first_slots[min(row + 1, pattern.long_count)] - first;
  leaf_sums += blockIdx.y * pattern.leaf_count;
  launch_dependents();
  wait_for_dependencies();

  join_rows(leaf_sums + first, count, Sum<V>{}, [&](V total) { store(row, blockIdx.y, total); });
}

template <class V, class Store>
void join_leaves(const Operation& op, const sliced::Pattern& pattern, Packed<V>* leaf_sums,
                 int parts, const Store& store) {
  const auto kernel = join_leaves_kernel<V, Store>;
  launch(op, kernel, grid_for_joins(op, kernel, pattern.long_count, parts), pattern, leaf_sums,
         store);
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
