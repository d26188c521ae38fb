// Joins the leaves of long rows, whose results an earlier kernel has left in global memory.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>

namespace weft::detail::gpu {

inline constexpr int join_threads = 128;

/// The grid of a kernel that calls `join_rows` for `rows` rows in each of its `layers`. A warp gets
/// one row while half a wave of blocks holds them all, and beyond that up to one for each thread.
template <class... Params>
Grid grid_for_joins(const Operation& op, void (*kernel)(Params...), std::int64_t rows,
                    int layers = 1) {
  const std::int64_t wave = resident_blocks(op, kernel, join_threads);
  Grid grid = grid_for(max(div_up(rows, join_threads),
                           min(div_up(rows, join_threads / warp_size), div_up(wave, 2 * layers))),
                       join_threads);
  grid.layers = layers;
  return dependent_launch(grid);
}

/// This thread's row in that grid. Long rows come in clusters, so a warp's lanes take rows that are
/// far apart.
__device__ inline std::int64_t row_to_join() {
  return (std::int64_t{gridDim.x} * lane_rank() + blockIdx.x) * (join_threads / warp_size) +
         warp_rank();
}

/// Each thread brings a row of `count` leaves, or 0 for none, and gets its total by `store(total)`.
/// A thread joins a few leaves alone, and its warp joins more. It overwrites the leaves. The whole
/// warp must call.
template <Reducer R, class V, class Store>
__device__ void join_rows(Packed<V>* leaves, std::int64_t count, const R& reducer,
                          const Store& store) {
  if (count > 0 && count <= parts_per_lane) {
    Slot<V> parts[parts_per_lane];
#pragma unroll
    for (int i = 0; i < parts_per_lane; ++i)
      parts[i].value = leaves[min(count - 1, i)].load_coherent();
    store(join_registers(parts, static_cast<int>(count), reducer));
  }
  for (unsigned many = __ballot_sync(whole_warp, count > parts_per_lane); many != 0;
       many &= many - 1) {
    const int owner = __ffs(static_cast<int>(many)) - 1;
    const V total =
        from_lane(join_in_place(from_lane(leaves, owner), from_lane(count, owner), reducer), 0);
    if (lane_rank() == owner) store(total);
  }
}

}  // namespace weft::detail::gpu
