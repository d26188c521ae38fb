// Segmented reduction in one pass, load-balanced for any lengths. This is also the CSR product.
//
// A block takes a tile. Its threads fetch the tile's terms together, coalesced whatever the
// segments are, into shared memory. A thread then joins each short segment, and hands the long ones
// to `LongSegments`.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/impl/cuda/primitives/join_rows.cuh>
#include <weft/impl/cuda/primitives/long_segments.cuh>
#include <weft/impl/cuda/primitives/tiles.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/primitives/guard_offsets.hpp>
#include <weft/primitives/order.hpp>
#include <weft/primitives/segments.hpp>
#include <weft/space/detail/host_memory.hpp>

namespace weft::detail::gpu {

template <class V>
struct TileShape {
  // The terms in flight fill the registers that a thread gets with `min_blocks` resident. With
  // fewer the block waits on memory, and with more it spills. Large tiles let L1 serve more
  // gathers.
  static constexpr int threads = sizeof(V) <= 4 ? 512 : 256;
  static constexpr int items = sizeof(V) <= 4 ? 8 : sizeof(V) <= 8 ? 12 : sizeof(V) <= 16 ? 6 : 4;
  static constexpr int min_blocks = sizeof(V) <= 16 ? 4 : 1;
  // Larger values would overflow shared memory, and are read where they are joined.
  static constexpr bool staged = sizeof(V) <= 32;
  static constexpr int capacity = threads * items;
  // Less than `capacity`, since a tile's start moves back to a `Cut`, and then further back to
  // align a warp's loads.
  static constexpr int work = capacity - leaf_size - warp_size;
};

/// Writes the terms from `origin + begin` up to `origin + end` to the same places of `staged`.
template <class Shape, class V, class Term>
__device__ void stage_terms(std::int64_t origin, int begin, int end, const Term& term,
                            Packed<V>* staged) {
  const std::int64_t first = origin + thread_rank();
  const int left = end - thread_rank();
  const auto inside = [&](int i) {
    return i * Shape::threads < left && (i > 0 || thread_rank() >= begin);
  };
  Packed<V> own[Shape::items]{};
  if constexpr (TwoPhaseTerm<Term>) {
    decltype(term.fetch(first)) fetched[Shape::items];
#pragma unroll
    for (int i = 0; i < Shape::items; ++i) {
      fetched[i] = term.idle();
      if (inside(i)) fetched[i] = term.fetch(first + i * Shape::threads);
    }
#pragma unroll
    for (int i = 0; i < Shape::items; ++i) own[i] = Packed<V>::of(term.follow(fetched[i]));
  } else {
#pragma unroll
    for (int i = 0; i < Shape::items; ++i) {
      if (inside(i)) own[i] = Packed<V>::of(term(first + i * Shape::threads));
    }
  }
#pragma unroll
  for (int i = 0; i < Shape::items; ++i) staged[i * Shape::threads + thread_rank()] = own[i];
}

/// `cuts` holds every tile's bounds, or is null for blocks to find their own.
template <class V, Segments S, Reducer R, class Term, class Store>
__global__ void __launch_bounds__(TileShape<V>::threads, TileShape<V>::min_blocks)
    reduce_segments_kernel(S segments, R reducer, Term term, Store store, const Cut* cuts,
                           LeafExchange<V> exchange) {
  using Shape = TileShape<V>;
  using Offset = decltype(segments.start(0));
  __shared__ Packed<V> staged[Shape::staged ? Shape::capacity : 1];
  __shared__ LongSegments<Shape, V> long_segments;
  __shared__ Cut found[2];
  grid_dependency_sync();

  if (cuts == nullptr) {
    if (warp_rank() < 2) {
      const std::int64_t work = (std::int64_t{blockIdx.x} + warp_rank()) * Shape::work;
      const Cut cut = find_cut<warp_size>(segments, work);
      if (lane_rank() == 0) found[warp_rank()] = cut;
    }
    __syncthreads();
  }
  const Cut from = cuts == nullptr ? found[0] : cuts[blockIdx.x];
  const Cut to = cuts == nullptr ? found[1] : cuts[blockIdx.x + 1];
  const std::int64_t origin = from.value & -warp_size;
  const auto local = [&](Offset value) {
    return static_cast<int>(value - static_cast<Offset>(origin));
  };
  // The segments that end here, and the one that may only begin here.
  const int ending = static_cast<int>(to.segment - from.segment);
  const int touched = ending + (to.segment < segments.count ? 1 : 0);
  const auto start_of = [&](int s) { return segments.start(from.segment + min(s, touched)); };

  Offset begin = start_of(thread_rank());
  Offset end = start_of(thread_rank() + 1);
  if (thread_rank() == 0) long_segments.clear();
  if constexpr (Shape::staged) {
    stage_terms<Shape>(origin, local(from.value), local(to.value), term, staged);
  }
  __syncthreads();
  const auto read = [&](int i) -> V {
    if constexpr (Shape::staged) {
      return staged[i].get();
    } else {
      return term(origin + i);
    }
  };

  bool found_long = false;
#pragma unroll 1
  for (int s = thread_rank(); s < touched; s += Shape::threads) {
    const Offset next_begin = start_of(s + Shape::threads);
    const Offset next_end = start_of(s + Shape::threads + 1);
    const int first = local(max(begin, static_cast<Offset>(from.value)));
    const int last = local(min(end, static_cast<Offset>(to.value)));
    if (end - begin <= short_length) {
      V sum = reducer.identity();
#pragma unroll 4
      for (int i = first; i < last; ++i) sum = reducer(sum, read(i));
      if (s < ending) store(from.segment + s, sum);
    } else if (first < last) {
      long_segments.add(from.segment + s, first, last, last - first == end - begin);
      found_long = true;
    }
    begin = next_begin;
    end = next_end;
  }
  if (__syncthreads_or(found_long)) {
    long_segments.reduce(segments, origin, reducer, read, store, exchange);
  }
}

/// Joins the leaves of the segments that cross tiles. A thread takes the one that begins in
/// its tile.
template <class V, Segments S, Reducer R, class Store>
__global__ void __launch_bounds__(join_threads)
    join_split_kernel(S segments, R reducer, Store store, const Cut* cuts, std::int64_t tiles,
                      LeafExchange<V> exchange) {
  const std::int64_t tile = row_to_join();
  const Cut from = cuts[min(tile, tiles)], to = cuts[min(tile + 1, tiles)];
  const std::int64_t begin = segments.start(to.segment);
  const bool is_split = from.value <= begin && begin < to.value;
  const std::int64_t length = is_split ? segments.start(to.segment + 1) - begin : 0;
  grid_dependency_sync();
  join_rows(exchange.sums_from(begin), div_up(length, leaf_size), reducer,
            [&](const V& total) { store(to.segment, total); });
}

template <Segments S, Reducer R, class Term, class Store>
void reduce_segments(const Operation& op, S segments, const R& reducer, const Term& term,
                     const Store& store) {
  using V = typename R::value_type;
  using Shape = TileShape<V>;
  const auto kernel = reduce_segments_kernel<V, S, R, Term, Store>;
  const std::int64_t tiles = div_up(total_work(segments), Shape::work);
  const Cut* cuts = nullptr;
  if constexpr (requires { segments.cuts; }) cuts = static_cast<const Cut*>(segments.cuts);
  // Searching for its own cuts takes a fifth of a block's time, and so does the ticket for a
  // segment that crosses tiles. Past a few waves, a separate launch for each is cheaper.
  const bool is_large = tiles > std::int64_t{3} * resident_blocks(op, kernel, Shape::threads);

  const std::size_t cut_bytes =
      div_up(static_cast<std::size_t>(tiles + 1) * sizeof(Cut), allocation_alignment) *
      allocation_alignment;
  const auto leaves = static_cast<std::size_t>(segments.values / short_length + 1);
  const std::size_t bytes = cut_bytes + leaves * sizeof(Packed<V>);
  const Scratch scratch(op, bytes + sizeof(int), is_large ? 0 : tiles);
  guard_offsets(op.name(), op.space(), segments, reinterpret_cast<int*>(scratch.data() + bytes));
  if (is_large && cuts == nullptr)
    cuts = find_cuts(op, segments, Shape::work, reinterpret_cast<Cut*>(scratch.data()));
  const LeafExchange<V> exchange{reinterpret_cast<Packed<V>*>(scratch.data() + cut_bytes),
                                 is_large ? nullptr : scratch.tickets()};
  launch(op, kernel, dependent_launch(grid_for(tiles, Shape::threads)), segments, reducer, term,
         store, cuts, exchange);
  if (!is_large) return;
  const auto join = join_split_kernel<V, S, R, Store>;
  launch(op, join, grid_for_joins(op, join, tiles), segments, reducer, store, cuts, tiles,
         exchange);
}

}  // namespace weft::detail::gpu
