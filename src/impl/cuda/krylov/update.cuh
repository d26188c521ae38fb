// A solver's fused update as one kernel. A warp takes a leaf at a time (see primitives/order.hpp),
// and a block a span of leaves. If the pass sums, the last block to finish adds the spans' sums.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/primitives/reduce.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/impl/generic/krylov/pass.hpp>

namespace weft::detail::gpu {

inline constexpr int update_threads = 256;
inline constexpr int update_warps = update_threads / warp_size;

template <Pass P>
struct SumsOf {
  using type = int;
};
template <SummingPass P>
struct SumsOf<P> {
  using type = typename P::Sums;
};

/// Updates the `count` elements from `first`, and returns this lane's sum.
template <Pass P>
__device__ auto update_leaf(const P& pass, const typename P::Scalars& scalars, std::int64_t first,
                            int count) {
  using Row = decltype(pass.load(first));
  // 128 bytes in flight per thread keep HBM busy, and leave registers for the arithmetic.
  constexpr int batch = sizeof(Row) <= 16 ? 8 : sizeof(Row) <= 32 ? 4 : sizeof(Row) <= 64 ? 2 : 1;
  typename SumsOf<P>::type sum{};
#pragma unroll 1
  for (int done = 0; done < count; done += batch * lanes) {
    const int own = done + lane_rank();
    Row rows[batch];
#pragma unroll
    for (int k = 0; k < batch; ++k) rows[k] = pass.load(first + min(own + k * lanes, count - 1));
    __syncwarp();  // or ptxas moves each load down to its use
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      const int i = own + k * lanes;
      if (i >= count) continue;
      if constexpr (SummingPass<P>) {
        sum = add(sum, pass.update(scalars, first + i, rows[k]));
      } else {
        pass.update(scalars, first + i, rows[k]);
      }
    }
  }
  return sum;
}

template <Pass P, class Finish, class V>
__global__ void __launch_bounds__(update_threads, sizeof(V) <= 24 ? 4 : 3)
    update_kernel(std::int64_t first_row, std::int64_t n, int span, P pass,
                  const typename P::Scalars* state, Finish finish, Packed<V>* span_sums,
                  unsigned* ticket) {
  grid_dependency_sync();
  const typename P::Scalars scalars = *state;
  if (!LastPass<P> && scalars.progress.stopped) return;
  // Products and the other passes run forward, so a pass that sums runs backward, and starts on the
  // data that they left in the L2 cache.
  const std::int64_t block = SummingPass<P> ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  const std::int64_t before = block * span * leaf_size, begin = first_row + before;
  const auto size = static_cast<int>(min(n - before, std::int64_t{span} * leaf_size));
  if constexpr (!SummingPass<P>) {
    const int first = warp_rank() * leaf_size;
    if (first < size) update_leaf(pass, scalars, begin + first, leaf_length(size - first));
  } else if (n <= short_length) {
    if (warp_rank() > 0) return;
    const V sum = join_short<V>(size, Sum<V>{}, [&](std::int64_t i) {
      return pass.update(scalars, begin + i, pass.load(begin + i));
    });
    __syncwarp();
    if (thread_rank() == 0) finish(sum);
  } else {
    __shared__ Packed<V> leaf_sums[parts_per_warp];
    // No sum is ever -0, so the +0 of a lane that has no term changes no bit.
    for (int first = warp_rank() * leaf_size; first < size; first += update_warps * leaf_size) {
      const V own = update_leaf(pass, scalars, begin + first, leaf_length(size - first));
      const V sum = join_lanes(own, lanes, Sum<V>{});
      if (lane_rank() == 0) leaf_sums[first / leaf_size] = Packed<V>::of(sum);
    }
    join_spans(leaf_sums, div_up(size, leaf_size), parts_per_warp, block, Sum<V>{}, finish,
               span_sums, ticket);
  }
}

template <Pass P, class Finish>
void update(const Operation& op, std::int64_t first_row, std::int64_t n, const P& pass,
            const typename P::Scalars* scalars, const Finish& finish) {
  using V = typename SumsOf<P>::type;
  const auto kernel = update_kernel<P, Finish, V>;
  const std::int64_t leaves = max(div_up(n, leaf_size), 1);
  std::int64_t share = 1;
  if constexpr (SummingPass<P>) {
    // Each block that sums pays for an atomic ticket, so beyond this many waves the spans
    // grow instead.
    constexpr std::int64_t waves = 4;
    share = ceil_power_of_two(div_up(leaves, waves * resident_blocks(op, kernel, update_threads)));
  }
  const auto span = static_cast<int>(min(max(share, update_warps), parts_per_warp));
  const Grid grid = grid_for(div_up(leaves, span), update_threads);
  const ScratchArrays<Packed<V>> scratch(op, {SummingPass<P> ? grid.blocks() : 0});
  launch(op, kernel, dependent_launch(grid), first_row, n, span, pass, scalars, finish,
         std::get<0>(scratch.arrays()), scratch.tickets());
}

}  // namespace weft::detail::gpu
