// A reduction in one launch. A warp reduces a batch of leaves at a time, and a block a span of
// batches; both counts are powers of two. The last block to finish joins the spans' results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/primitives/order.hpp>

namespace weft::detail::gpu {

/// The bytes that a term keeps in flight. An index is computed, not loaded.
template <class Term>
inline constexpr std::size_t loaded_bytes = sizeof(Term);
template <class Term>
  requires requires(Term term) { term.value, term.index; }
inline constexpr std::size_t loaded_bytes<Term> = sizeof(Term::value);

/// The tuning constants for terms of type `W` that reduce to a `V`.
template <class V, class W>
struct ReduceShape {
  static constexpr int threads = 256;
  static constexpr int warps = threads / warp_size;
  // Half the occupancy, with twice the registers for loads in flight, beats the reverse.
  static constexpr int min_blocks = sizeof(V) <= 32 ? 4 : 1;
  // 128 bytes of terms to a thread keep HBM busy.
  static constexpr int batch_leaves = sizeof(V) > 32 || loaded_bytes<W> > 8 ? 1
                                      : loaded_bytes<W> > 4                 ? 2
                                                                            : 4;
  static constexpr int batch = batch_leaves * leaf_size;
  // The batches' results wait in shared memory.
  static constexpr int max_span =
      max(warps, min(parts_per_warp, 8192 / static_cast<int>(ceil_power_of_two(sizeof(V)))));
};

/// Reduces up to `short_length` terms, left to right. The warp loads 32 at once, and every lane
/// computes the same result.
template <class W, Reducer R, class Term>
__device__ typename R::value_type join_short(int count, const R& reducer, const Term& term) {
  typename R::value_type sum = reducer.identity();
  for (int first = 0; first < count; first += warp_size) {
    Packed<W> own{};
    if (first + lane_rank() < count) own = Packed<W>::of(term(std::int64_t{first + lane_rank()}));
    for (int lane = 0; lane < min(count - first, warp_size); ++lane) {
      sum = reducer(sum, from_lane(own, lane).get());
    }
  }
  return sum;
}

/// Reduces the last, partial batch of `count` terms, into lane 0.
template <Reducer R, class Term>
__device__ typename R::value_type join_last_batch(std::int64_t first, int count, const R& reducer,
                                                  const Term& term) {
  const int leaves = div_up(count, leaf_size);
  typename R::value_type own = reducer.identity();
#pragma unroll 1
  for (int leaf = 0; leaf < leaves; ++leaf) {
    const int done = leaf * leaf_size;
    const auto sum =
        from_lane(join_leaf(first + done, leaf_length(count - done), reducer, term), 0);
    if (lane_rank() == leaf) own = sum;
  }
  return join_lanes(own, leaves, reducer);
}

/// Called by the whole grid. Each block has written the `count` partial results of its `span` to
/// `shared`, which holds `room` values. The last block to arrive joins the spans and
/// calls `finish`.
template <class V, Reducer R, class Finish>
__device__ void join_spans(Packed<V>* shared, int count, int room, std::int64_t span,
                           const R& reducer, const Finish& finish, Packed<V>* span_sums,
                           unsigned* ticket) {
  __syncthreads();
  const bool alone = gridDim.x == 1;
  if (warp_rank() == 0) {
    const V sum = join_parts(count, reducer, [&](int i) { return shared[i].get(); });
    if (thread_rank() == 0 && alone) finish(sum);
    if (thread_rank() == 0 && !alone) span_sums[span] = Packed<V>::of(sum);
  }
  if (!alone && __syncthreads_or(thread_rank() == 0 && is_last_to_arrive(ticket, 1, gridDim.x))) {
    const V sum = join_global_parts(span_sums, gridDim.x, reducer, shared, room);
    if (thread_rank() == 0) finish(sum);
  }
}

template <class V, class W, Reducer R, class Term, class Finish>
__global__ void __launch_bounds__(ReduceShape<V, W>::threads, ReduceShape<V, W>::min_blocks)
    reduce_kernel(std::int64_t n, int span, R reducer, Term term, Finish finish,
                  Packed<V>* span_sums, unsigned* ticket) {
  using Shape = ReduceShape<V, W>;
  __shared__ Packed<V> batch_sums[Shape::max_span];
  grid_dependency_sync();

  if (n <= short_length) {
    if (warp_rank() > 0) return;
    const V sum = join_short<W>(static_cast<int>(n), reducer, term);
    __syncwarp();
    if (thread_rank() == 0) finish(sum);
    return;
  }

  const std::int64_t begin = std::int64_t{blockIdx.x} * span * Shape::batch;
  const int size = static_cast<int>(min(n - begin, span * Shape::batch));
  int first = warp_rank() * Shape::batch;
  // With an `AnyOrder` reducer, each lane accumulates over all its batches, and a warp writes only
  // one result.
  V own = reducer.identity();
  const auto deliver = [&](const V& sum) {
    if (lane_rank() > 0) return;
    if constexpr (AnyOrder<R>) {
      own = reducer(own, sum);
    } else {
      batch_sums[first / Shape::batch] = Packed<V>::of(sum);
    }
  };
#pragma unroll 1
  for (; first + Shape::batch <= size; first += Shape::warps * Shape::batch) {
    if constexpr (AnyOrder<R>) {
      Slot<W> terms[Shape::batch / lanes];
      load_leaves<R>(begin + first, term, terms);
      __syncwarp();  // or ptxas holds the last loads back until the first have come
      own = reducer(own, join_terms<Shape::batch / lanes>(terms, reducer));
    } else {
      deliver(join_full_leaves<Shape::batch_leaves>(begin + first, reducer, term));
    }
  }
  if (first < size) deliver(join_last_batch(begin + first, size - first, reducer, term));
  if constexpr (AnyOrder<R>) {
    own = join_lanes(own, lanes, reducer);
    if (lane_rank() == 0) batch_sums[warp_rank()] = Packed<V>::of(own);
  }
  join_spans(batch_sums, AnyOrder<R> ? Shape::warps : div_up(size, Shape::batch), Shape::max_span,
             blockIdx.x, reducer, finish, span_sums, ticket);
}

template <Reducer R, class Term, class Finish>
void reduce(const Operation& op, std::int64_t n, const R& reducer, const Term& term,
            const Finish& finish) {
  using V = typename R::value_type;
  using W = TermOf<R>;
  using Shape = ReduceShape<V, W>;
  static_assert(sizeof(V) <= 4096, "weft: a reduction's value has 4096 bytes at most");
  const auto kernel = reduce_kernel<V, W, R, Term, Finish>;
  const std::int64_t batches = div_up(n, Shape::batch);

  // One block that takes two batches per warp is faster than two that synchronise by a ticket.
  if (constexpr int span = min(2 * Shape::warps, Shape::max_span); batches <= span) {
    launch(op, kernel, dependent_launch(grid_for(1, Shape::threads)), n, span, reducer, term,
           finish, nullptr, nullptr);
    return;
  }

  // Every block pays for an atomic on the ticket, so spans grow until two waves cover the range.
  // One wave would load the multiprocessors unevenly, which shows where the data is in the L2
  // cache.
  const std::int64_t share = div_up(batches, 2 * resident_blocks(op, kernel, Shape::threads));
  const auto span =
      static_cast<int>(min(max(ceil_power_of_two(share), Shape::warps), Shape::max_span));
  const Grid grid = grid_for(div_up(batches, span), Shape::threads);
  const Scratch scratch(op, static_cast<std::size_t>(grid.blocks()) * sizeof(Packed<V>), 1);
  launch(op, kernel, dependent_launch(grid), n, span, reducer, term, finish,
         reinterpret_cast<Packed<V>*>(scratch.data()), scratch.tickets());
}

}  // namespace weft::detail::gpu
