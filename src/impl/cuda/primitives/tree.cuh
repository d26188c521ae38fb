// The top of a reduction whose leaves another kernel has summed.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>

namespace weft::detail::gpu {

inline constexpr int tree_warps = 8;
inline constexpr int tree_span = tree_warps * parts_per_warp;

/// The length of the array that `join_tree` needs: the `count` parts, and then one for each block.
constexpr std::int64_t tree_storage_size(std::int64_t count) {
  return count + div_up(count, tree_span);
}

template <class V, Reducer R, class Finish>
__global__ void __launch_bounds__(tree_warps* warp_size)
    tree_kernel(Packed<V>* parts, std::int64_t count, R reducer, Finish finish, unsigned* ticket) {
  __shared__ Packed<V> shared[tree_warps];
  grid_dependency_sync();
  const std::int64_t first = std::int64_t{blockIdx.x} * tree_span;
  V sum =
      join_global_parts(parts + first, min(count - first, tree_span), reducer, shared, tree_warps);
  if (gridDim.x > 1) {
    if (thread_rank() == 0) parts[count + blockIdx.x] = Packed<V>::of(sum);
    if (!__syncthreads_or(thread_rank() == 0 && is_last_to_arrive(ticket, 1, gridDim.x))) return;
    sum = join_global_parts(parts + count, gridDim.x, reducer, shared, tree_warps);
  }
  if (thread_rank() == 0) finish(sum);
}

/// Reduces `count` parts, which it overwrites, and passes the result to `finish`.
template <class V, Reducer R, class Finish>
void join_tree(const Operation& op, Packed<V>* parts, std::int64_t count, const R& reducer,
               const Finish& finish, unsigned* ticket) {
  launch(op, tree_kernel<V, R, Finish>,
         dependent_launch(grid_for(div_up(count, tree_span), tree_warps * warp_size)), parts, count,
         reducer, finish, ticket);
}

}  // namespace weft::detail::gpu
