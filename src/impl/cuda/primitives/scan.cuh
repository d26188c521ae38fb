// A warp scans a leaf, in the order of order.hpp.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/primitives/order.hpp>

namespace weft::detail::gpu {

inline constexpr int scan_threads = 128;
inline constexpr int scan_warps = scan_threads / warp_size;

template <class V, Reducer R, class Term, class Store>
__global__ void __launch_bounds__(scan_threads)
    scan_kernel(std::int64_t n, R reducer, Term term, ScanPass<V> pass, Store store) {
  // Global memory is read and written coalesced, and transposed in shared memory so that a lane
  // gets consecutive values. A lane's values are padded to an odd count, against bank conflicts.
  // Large values need no transposing.
  constexpr bool transposes = sizeof(V) <= 32;
  __shared__ Packed<V> storage[transposes ? scan_warps * lanes * (lane_steps + 1) : 1];
  const auto staged = [&](int i) -> Packed<V>& {
    return storage[warp_rank() * lanes * (lane_steps + 1) + i + i / lane_steps];
  };

  const std::int64_t leaf = std::int64_t{blockIdx.x} * scan_warps + warp_rank();
  const std::int64_t first = leaf * leaf_size;
  if (first >= n) return;
  const int count = leaf_length(n - first);
  if constexpr (transposes) {
#pragma unroll
    for (int i = lane_rank(); i < leaf_size; i += lanes) {
      if (i < count) staged(i) = Packed<V>::of(term(first + i));
    }
    __syncwarp();
  }

  const int begin = lane_rank() * lane_steps;
  Slot<V> prefixes[lane_steps];
  V own = reducer.identity();
#pragma unroll
  for (int step = 0; step < lane_steps; ++step) {
    const int i = begin + step;
    if (i < count) own = reducer(own, transposes ? staged(i).get() : V(term(first + i)));
    prefixes[step].value = own;
  }

  V total = pass.carries != nullptr ? pass.carries[leaf] : V(reducer.identity());
  V carry = total;
#pragma unroll 4
  for (int lane = 0; lane < div_up(count, lane_steps); ++lane) {
    if (lane == lane_rank()) carry = total;
    total = reducer(total, from_lane(own, lane));
  }
  if (pass.totals != nullptr) {
    if (lane_rank() == 0) pass.totals[leaf] = total;
    return;
  }

  V before = carry;
#pragma unroll
  for (int step = 0; step < lane_steps; ++step) {
    if (begin + step >= count) break;
    const V result = reducer(carry, prefixes[step].value);
    if constexpr (transposes) {
      staged(begin + step) = Packed<V>::of(pass.inclusive ? result : before);
    } else {
      store(first + begin + step, pass.inclusive ? result : before);
    }
    before = result;
  }
  if constexpr (transposes) {
    __syncwarp();
#pragma unroll
    for (int i = lane_rank(); i < leaf_size; i += lanes) {
      if (i < count) store(first + i, staged(i).get());
    }
  }
}

template <Reducer R, class Term, class V, class Store>
void scan_leaves(const Operation& op, std::int64_t n, const R& reducer, const Term& term,
                 const ScanPass<V>& pass, const Store& store) {
  launch(op, scan_kernel<V, R, Term, Store>,
         grid_for(div_up(n, scan_warps * leaf_size), scan_threads), n, reducer, term, pass, store);
}

}  // namespace weft::detail::gpu
