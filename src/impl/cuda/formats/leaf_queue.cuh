// Spreads the long rows of a row-wise product over the device. The kernel that finds a long row
// queues its leaves, a second kernel sums them, and a third joins those of each row.
#pragma once

#include <cstdint>

#include <cub/warp/warp_scan.cuh>

#include <weft/impl/cuda/primitives/join_rows.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/primitives/backend.hpp>

namespace weft::detail::gpu {

/// The inclusive scan of the lanes' values.
template <class Integer>
__device__ Integer sum_up_to_lane(Integer own) {
  using Scan = cub::WarpScan<Integer>;
  typename Scan::TempStorage unused;  // whole warps shuffle
  Scan(unused).InclusiveSum(own, own);
  return own;
}

struct alignas(16) QueuedLeaf {
  std::int64_t row;
  std::int64_t first_entry;
  int entries;  // 0 in a slot that stayed empty
  unsigned first_slot;
  unsigned leaves;  // of its row
};

template <class T>
struct LeafQueue {
  static constexpr std::int64_t ticket_count = 2;

  unsigned capacity;
  QueuedLeaf* leaves;
  Packed<T>* sums;
  unsigned* tickets;  // the size, and the count of blocks that are done with it

  [[nodiscard]] __device__ unsigned size() const { return min(__ldcg(tickets), capacity); }

  /// Each thread brings a row's entries, which may be none. Returns false if they don't all fit,
  /// and then queues none. The whole warp must call.
  __device__ bool push(std::int64_t row, std::int64_t begin, std::int64_t end) const {
    if (capacity == 0) return false;
    const auto count = static_cast<unsigned>(div_up(end - begin, leaf_size));
    const unsigned up_to_own = sum_up_to_lane(count), all = from_lane(up_to_own, warp_size - 1);
    const unsigned start = from_lane(lane_rank() == 0 ? atomicAdd(tickets, all) : 0, 0);
    const bool fits = start + all <= capacity;
    const QueuedLeaf own{row, begin, 0, start + up_to_own - count, count};
    for (unsigned left = __ballot_sync(whole_warp, count > 0); left != 0; left &= left - 1) {
      const int owner = __ffs(static_cast<int>(left)) - 1;
      const QueuedLeaf first = from_lane(own, owner);
      const std::int64_t last = from_lane(end, owner);
      for (unsigned i = lane_rank(); i < first.leaves && first.first_slot + i < capacity;
           i += warp_size) {
        QueuedLeaf leaf = first;
        leaf.first_entry += std::int64_t{i} * leaf_size;
        leaf.entries = fits ? leaf_length(last - leaf.first_entry) : 0;
        leaves[first.first_slot + i] = leaf;
      }
    }
    return fits;
  }
};

inline constexpr int queue_threads = 256;

template <class T, TwoPhaseTerm Term>
__global__ void __launch_bounds__(queue_threads, 4)
    sum_queued_kernel(LeafQueue<T> queue, Term term) {
  constexpr unsigned warps = queue_threads / warp_size;
  grid_dependency_sync();
  const unsigned size = queue.size(), stride = gridDim.x * warps;
  unsigned slot = blockIdx.x * warps + warp_rank();
  if (slot >= size) return;
  for (QueuedLeaf next = queue.leaves[slot]; slot < size; slot += stride) {
    const QueuedLeaf leaf = next;
    next = queue.leaves[min(slot + stride, size - 1)];
    if (leaf.entries == 0) continue;
    decltype(term.fetch(0)) fetched[lane_steps];
    T terms[lane_steps];
#pragma unroll
    for (int k = 0; k < lane_steps; ++k)
      fetched[k] = term.fetch(leaf.first_entry + min(k * lanes + lane_rank(), leaf.entries - 1));
    __syncwarp();  // or ptxas moves each load down to its use
#pragma unroll
    for (int k = 0; k < lane_steps; ++k) terms[k] = term.follow(fetched[k]);
    // No sum is ever -0, so the +0 of a lane that has no entry changes no bit.
    T sum{};
#pragma unroll
    for (int k = 0; k < lane_steps; ++k) {
      if (k * lanes + lane_rank() < leaf.entries) sum = add(sum, terms[k]);
    }
    sum = join_lanes(sum, lanes, Sum<T>{});
    if (lane_rank() == 0) queue.sums[slot] = Packed<T>::of(sum);
  }
}

template <class T, class Store>
__global__ void __launch_bounds__(queue_threads)
    join_queued_kernel(LeafQueue<T> queue, Store store) {
  grid_dependency_sync();
  const unsigned size = queue.size();
  if (size == 0) return;
  for (unsigned first = blockIdx.x * queue_threads; first < size;
       first += gridDim.x * queue_threads) {
    const unsigned slot = first + threadIdx.x;
    const QueuedLeaf leaf = queue.leaves[min(slot, size - 1)];
    join_rows(queue.sums + leaf.first_slot,
              slot == leaf.first_slot && leaf.entries > 0 ? leaf.leaves : 0, Sum<T>{},
              [&](T total) { store(leaf.row, total); });
  }
  __syncthreads();
  if (thread_rank() == 0 && is_last_to_arrive(queue.tickets + 1, 1, gridDim.x)) *queue.tickets = 0;
}

/// Calls `store(row, sum)` for each queued row, and leaves the queue empty.
template <class T, TwoPhaseTerm Term, class Store>
void sum_queued_rows(const Operation& op, const LeafQueue<T>& queue, const Term& term,
                     const Store& store) {
  if (queue.capacity == 0) return;
  const auto run = [&](auto kernel, const auto& functor) {
    const Grid wave = grid_for(resident_blocks(op, kernel, queue_threads), queue_threads);
    launch(op, kernel, dependent_launch(wave), queue, functor);
  };
  run(sum_queued_kernel<T, Term>, term);
  run(join_queued_kernel<T, Store>, store);
}

}  // namespace weft::detail::gpu
