// A reduction in one launch. A warp takes a leaf and a block a power-of-two span of leaves, and the
// last block to finish joins the spans.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/impl/cuda/join.cuh>
#include <weft/impl/cuda/launch.cuh>
#include <weft/impl/cuda/scratch.hpp>
#include <weft/impl/generic/order.hpp>

namespace weft::detail::gpu {

inline constexpr int reduce_threads = 256;
inline constexpr int reduce_warps = reduce_threads / warp_size;

/// The most leaves in a span. Their results wait in shared memory.
template <class V>
inline constexpr int max_span = static_cast<int>(greater<std::int64_t>(
    reduce_warps, lesser<std::int64_t>(parts_per_warp, 8192 / ceil_power_of_two(sizeof(V)))));

/// Up to `short_length` values. One warp takes the terms at once, and every lane joins them.
template <Reducer R, class Term>
__device__ typename R::value_type join_short(int count, const R& reducer, const Term& term) {
  using V = typename R::value_type;
  V sum = reducer.identity();
  for (int first = 0; first < count; first += warp_size) {
    const int i = first + lane_rank();
    const auto own = Packed<V>::of(i < count ? term(i) : sum);
    for (int lane = 0; lane < lesser(count - first, warp_size); ++lane) {
      sum = reducer(sum, cub::ShuffleIndex<warp_size>(own, lane, whole_warp).get());
    }
  }
  return sum;
}

template <Reducer R, class Term, class Finish, class V = typename R::value_type>
__global__ void __launch_bounds__(reduce_threads)
    reduce_kernel(std::int64_t n, int span, std::int64_t spans, R reducer, Term term, Finish finish,
                  Packed<V>* span_sums, unsigned* ticket) {
  __shared__ Packed<V> leaf_sums[max_span<V>];

  if (n <= short_length) {
    if (warp_rank() > 0) return;
    const V sum = join_short(static_cast<int>(n), reducer, [&](int i) -> V { return term(i); });
    __syncwarp();
    if (thread_rank() == 0) finish(sum);
    return;
  }

  for (std::int64_t s = blockIdx.x; s < spans; s += gridDim.x) {
    const std::int64_t begin = s * span * leaf_size;
    const int size = static_cast<int>(lesser<std::int64_t>(n - begin, span * leaf_size));
    for (int first = warp_rank() * leaf_size; first < size; first += reduce_warps * leaf_size) {
      const V sum = join_leaf(leaf_length(size - first), reducer,
                              [&](int i) -> V { return term(begin + first + i); });
      if (lane_rank() == 0) leaf_sums[first / leaf_size] = Packed<V>::of(sum);
    }
    __syncthreads();
    if (warp_rank() == 0) {
      const V sum =
          join_parts(div_up(size, leaf_size), reducer, [&](int i) { return leaf_sums[i].get(); });
      if (thread_rank() == 0 && spans == 1) finish(sum);
      if (thread_rank() == 0 && spans > 1) span_sums[s] = Packed<V>::of(sum);
    }
    if (spans == 1) return;
    if (s + gridDim.x < spans) __syncthreads();
  }

  if (__syncthreads_or(thread_rank() == 0 && arrives_last(ticket, 1, gridDim.x))) {
    const V sum = join_published(span_sums, spans, reducer, leaf_sums, max_span<V>);
    if (thread_rank() == 0) finish(sum);
  }
}

#ifndef PROBE
inline constexpr int reduce_spans = 4096;
inline constexpr int reduce_waves = 16;
inline constexpr int reduce_single = 16;
#endif

template <Reducer R, class Term, class Finish>
void reduce(const Operation& op, std::int64_t n, const R& reducer, const Term& term,
            const Finish& finish) {
  using V = typename R::value_type;
  static_assert(sizeof(V) <= 4096, "weft: a reduction's value has 4096 bytes at most");
  const auto kernel = reduce_kernel<R, Term, Finish>;
  const std::int64_t leaves = div_up(n, leaf_size);
  if (leaves <= lesser(reduce_single, max_span<V>)) {
    launch(op, kernel, Grid{1, reduce_threads}, n, max_span<V>, 1, reducer, term, finish, nullptr,
           nullptr);
    return;
  }

  const std::int64_t wanted = ceil_power_of_two(div_up(leaves, reduce_spans));
  const int span =
      static_cast<int>(lesser<std::int64_t>(greater(wanted, reduce_warps), max_span<V>));
  const std::int64_t spans = div_up(leaves, span);
  const Grid grid = grid_for(op, kernel, reduce_threads, spans, reduce_waves);
  const Scratch scratch(op, static_cast<std::size_t>(spans) * sizeof(Packed<V>), 1);
  launch(op, kernel, grid, n, span, spans, reducer, term, finish,
         reinterpret_cast<Packed<V>*>(scratch.data()), scratch.tickets());
}

}  // namespace weft::detail::gpu
