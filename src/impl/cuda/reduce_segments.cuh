// Many reductions in one pass, balanced for any lengths. This is also the CSR product.
//
// A block takes a tile. Its threads fetch the tile's terms together, coalesced whatever the
// segments are, into shared memory. A thread then joins each short segment, and a warp each leaf of
// a long one. The leaves of a segment that crosses tiles go to global memory, and the last tile to
// deliver joins them.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/impl/cuda/for_each.cuh>
#include <weft/impl/cuda/join.cuh>
#include <weft/impl/cuda/launch.cuh>
#include <weft/impl/cuda/scratch.hpp>
#include <weft/impl/cuda/tiles.cuh>
#include <weft/impl/generic/order.hpp>
#include <weft/impl/generic/segments.hpp>

namespace weft::detail::gpu {

template <int Threads, int Items, int Blocks, bool Staged = true, int Align = 1>
struct TileShape {
  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int min_blocks = Blocks;
  static constexpr bool staged = Staged;
  static constexpr int align = Align;
  static constexpr int capacity = Threads * Items;
  /// A cut moves back by up to a leaf, and the tile after it grows by as much.
  static constexpr int work = capacity - leaf_size - (Align > 1 ? Align : 0);
  static constexpr int max_long = capacity / (short_length + 1) + 2;
};

template <class V>
using TileShapeFor = std::conditional_t<
    sizeof(V) <= 8, TileShape<256, 8, 6>,
    std::conditional_t<sizeof(V) <= 32, TileShape<256, 4, 4>, TileShape<128, 5, 1, false>>>;

/// The part of a long segment that lies in a tile.
struct LongPart {
  std::int64_t segment;
  int begin;  // in the tile
  int end;
  int first_leaf;  // among the tile's leaves
  bool whole;
};

template <class V>
struct TileExchange {
  const Cut* cuts;  // null if blocks find their own
  Packed<V>* leaf_sums;
  unsigned* tickets;
  int sms;
};

template <class Shape, class V>
struct TileStorage {
  Packed<V> terms[Shape::staged ? Shape::capacity : 1];
  Packed<V> leaf_sums[Shape::max_long];
  LongPart parts[Shape::max_long];
  unsigned char part_of_leaf[Shape::max_long];
  Cut cuts[2];
  std::int64_t completed[2];
  int part_count;
  int leaf_count;
  int completed_count;
};

/// Where a long segment's leaves go. It has at least `short_length` values for each.
template <class V>
__device__ Packed<V>* published_leaves(const TileExchange<V>& exchange, std::int64_t begin) {
  return exchange.leaf_sums + begin / short_length;
}

template <class Shape, Segments S, Reducer R, class Read, class Store, class V>
__device__ void join_long_parts(const S& segments, std::int64_t origin, const R& reducer,
                                const Read& read, const Store& store,
                                const TileExchange<V>& exchange, TileStorage<Shape, V>& shared) {
  constexpr int warps = Shape::threads / warp_size;
  for (int leaf = warp_rank(); leaf < shared.leaf_count; leaf += warps) {
    const LongPart& part = shared.parts[shared.part_of_leaf[leaf]];
    const int first = part.begin + (leaf - part.first_leaf) * leaf_size;
    const V sum =
        join_leaf(leaf_length(part.end - first), reducer, [&](int i) { return read(first + i); });
    if (lane_rank() == 0) shared.leaf_sums[leaf] = Packed<V>::of(sum);
  }
  __syncthreads();

  for (int p = warp_rank(); p < shared.part_count; p += warps) {
    const LongPart part = shared.parts[p];
    const int leaves = div_up(part.end - part.begin, leaf_size);
    const Packed<V>* sums = shared.leaf_sums + part.first_leaf;
    if (part.whole) {
      const V sum = join_lanes(sums[lesser(lane_rank(), leaves - 1)].get(), leaves, reducer);
      if (lane_rank() == 0) store(part.segment, sum);
      continue;
    }
    const std::int64_t begin = segments.start(part.segment);
    const std::int64_t all_leaves = div_up(segments.start(part.segment + 1) - begin, leaf_size);
    Packed<V>* out = published_leaves(exchange, begin) + (origin + part.begin - begin) / leaf_size;
    if (lane_rank() < leaves) out[lane_rank()] = sums[lane_rank()];
    __syncwarp();
    // Of the segments that begin in one tile only the last can leave it, so the ticket is its own.
    unsigned* ticket = exchange.tickets + (begin + part.segment) / Shape::work;
    if (lane_rank() == 0 &&
        arrives_last(ticket, static_cast<unsigned>(leaves), static_cast<unsigned>(all_leaves))) {
      shared.completed[atomicAdd(&shared.completed_count, 1)] = part.segment;
    }
  }
  __syncthreads();

  for (int c = 0; c < shared.completed_count; ++c) {
    const std::int64_t segment = shared.completed[c];
    const std::int64_t begin = segments.start(segment);
    const V sum = join_published(published_leaves(exchange, begin),
                                 div_up(segments.start(segment + 1) - begin, leaf_size), reducer,
                                 shared.leaf_sums, Shape::max_long);
    if (thread_rank() == 0) store(segment, sum);
    __syncthreads();
  }
}

template <class Shape, Segments S, Reducer R, class Term, class Store,
          class V = typename R::value_type>
__global__ void __launch_bounds__(Shape::threads, Shape::min_blocks)
    reduce_segments_kernel(S segments, std::int64_t tiles, R reducer, Term term, Store store,
                           TileExchange<V> exchange) {
  static_assert(Shape::capacity <= leaf_size * warp_size, "a warp joins a tile's leaves at once");
#ifdef PROBE
  extern __shared__ __align__(16) char raw[];
  auto& shared = *reinterpret_cast<TileStorage<Shape, V>*>(raw);
#else
  __shared__ TileStorage<Shape, V> shared;
#endif
  using Offset = decltype(segments.start(0));

  std::int64_t tile = blockIdx.x;
  if (exchange.sms > 0)
    tile = blockIdx.x % exchange.sms * (gridDim.x / exchange.sms) + blockIdx.x / exchange.sms;
  for (; tile < tiles; tile += gridDim.x) {
    if (exchange.cuts == nullptr) {
      if (warp_rank() < 2) {
        const Cut cut = find_cut<warp_size>(segments, (tile + warp_rank()) * Shape::work);
        if (lane_rank() == 0) shared.cuts[warp_rank()] = cut;
      }
      __syncthreads();
    }
    const Cut from = exchange.cuts == nullptr ? shared.cuts[0] : exchange.cuts[tile];
    const Cut to = exchange.cuts == nullptr ? shared.cuts[1] : exchange.cuts[tile + 1];
    const std::int64_t origin = from.value / Shape::align * Shape::align;
    const int skip = static_cast<int>(from.value - origin);
    const int size = static_cast<int>(to.value - origin);
    // The segments that end here, and the one that may only begin here.
    const int ending = static_cast<int>(to.segment - from.segment);
    const int touched = ending + (to.segment < segments.count ? 1 : 0);
    const auto start_of = [&](int s) { return segments.start(from.segment + lesser(s, touched)); };

    Offset begin = start_of(thread_rank());
    Offset end = start_of(thread_rank() + 1);
    if (thread_rank() == 0) shared.part_count = shared.leaf_count = shared.completed_count = 0;
    if (Shape::staged && size > skip) {
      Slot<V> own[Shape::items];
#pragma unroll
      for (int i = 0; i < Shape::items; ++i) {
        own[i].value = term(origin + lesser(i * Shape::threads + thread_rank(), size - 1));
      }
#pragma unroll
      for (int i = 0; i < Shape::items; ++i) {
        shared.terms[i * Shape::threads + thread_rank()] = Packed<V>::of(own[i].value);
      }
    }
    __syncthreads();
    const auto read = [&](int i) -> V {
      if constexpr (Shape::staged) {
        return shared.terms[i].get();
      } else {
        return term(origin + i);
      }
    };

    bool found_long = false;
    for (int s = thread_rank(); s < touched; s += Shape::threads) {
      const Offset next_begin = start_of(s + Shape::threads);
      const Offset next_end = start_of(s + Shape::threads + 1);
      const int first = static_cast<int>(greater(begin, static_cast<Offset>(from.value)) -
                                         static_cast<Offset>(origin));
      const int last = static_cast<int>(lesser(end, static_cast<Offset>(to.value)) -
                                        static_cast<Offset>(origin));
      if (end - begin <= short_length) {
        V sum = reducer.identity();
#pragma unroll 4
        for (int i = first; i < last; ++i) sum = reducer(sum, read(i));
        if (s < ending) store(from.segment + s, sum);
      } else if (first < last) {
        const int leaves = div_up(last - first, leaf_size);
        const int p = atomicAdd(&shared.part_count, 1);
        const int first_leaf = atomicAdd(&shared.leaf_count, leaves);
        shared.parts[p] = {from.segment + s, first, last, first_leaf, last - first == end - begin};
        for (int i = 0; i < leaves; ++i) {
          shared.part_of_leaf[first_leaf + i] = static_cast<unsigned char>(p);
        }
        found_long = true;
      }
      begin = next_begin;
      end = next_end;
    }
    if (__syncthreads_or(found_long)) {
      join_long_parts(segments, origin, reducer, read, store, exchange, shared);
      __syncthreads();
    }
  }
}

#ifndef PROBE
inline constexpr int seg_mode = 0;
#endif

template <class Shape, Segments S, Reducer R, class Term, class Store>
void reduce_segments(const Operation& op, const S& segments, const R& reducer, const Term& term,
                     const Store& store) {
  using V = typename R::value_type;
  const auto kernel = reduce_segments_kernel<Shape, S, R, Term, Store>;
  const std::int64_t tiles = div_up(total_work(segments), Shape::work);
#ifdef PROBE
  const std::size_t sh = sizeof(TileStorage<Shape, V>);
  static bool once =
      (cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sh), true);
#else
  const std::size_t sh = 0;
#endif
  const Grid grid = grid_for(op, kernel, Shape::threads, tiles, seg_mode >= 2 ? 1 : many_waves, sh);
  const bool cut_ahead =
      seg_mode != 1 && grid_for(op, kernel, Shape::threads, tiles, 2, sh).blocks < tiles;

  const std::size_t cut_bytes =
      div_up(static_cast<std::size_t>(tiles + 1) * sizeof(Cut), 256U) * 256;
  const auto leaves = static_cast<std::size_t>(segments.values / short_length + 1);
  const Scratch scratch(op, cut_bytes + leaves * sizeof(Packed<V>), tiles);
  Cut* cuts = cut_ahead ? reinterpret_cast<Cut*>(scratch.data()) : nullptr;
  if (cut_ahead) {
    const auto search = find_cuts_kernel<S>;
    const std::int64_t blocks = div_up((tiles + 1) * cut_width, cut_threads);
    launch(op, search, grid_for(op, search, cut_threads, blocks, many_waves), segments, Shape::work,
           tiles + 1, cuts);
  }
  launch(op, kernel, grid, segments, tiles, reducer, term, store,
         TileExchange<V>{cuts, reinterpret_cast<Packed<V>*>(scratch.data() + cut_bytes),
                         scratch.tickets(), seg_mode == 3 && grid.blocks % 132 == 0 ? 132 : 0});
}

}  // namespace weft::detail::gpu
