// Reduces a tile's share of the segments that are too long for one thread. A warp reduces each
// leaf. If a segment crosses tiles, its leaves' sums go to global memory, and the last tile to
// write its own joins them all, or else a later kernel does.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/primitives/order.hpp>
#include <weft/primitives/segments.hpp>

namespace weft::detail::gpu {

/// Scratch memory through which tiles pass leaves to each other.
template <class V>
struct LeafExchange {
  Packed<V>* sums;    // one per `short_length` values, so that every leaf has a slot
  unsigned* tickets;  // one for each tile, or null if a later kernel joins the leaves

  [[nodiscard]] __device__ Packed<V>* sums_from(std::int64_t segment_begin) const {
    return sums + segment_begin / short_length;
  }
};

/// The parts of long segments that lie in one tile. It lives in shared memory.
template <class Shape, class V>
class LongSegments {
 public:
  /// Called by one thread, before a barrier.
  __device__ void clear() { part_count_ = leaf_count_ = completed_count_ = 0; }

  /// Called by any thread. `[begin, end)` of the tile belongs to `segment`, and may be all of it.
  __device__ void add(std::int64_t segment, int begin, int end, bool whole) {
    const int leaves = div_up(end - begin, leaf_size);
    const int part = atomicAdd(&part_count_, 1);
    const int first_leaf = atomicAdd(&leaf_count_, leaves);
    parts_[part] = {segment, begin, end, first_leaf, whole};
#pragma unroll 1
    for (int i = 0; i < leaves; ++i)
      part_of_leaf_[first_leaf + i] = static_cast<std::uint8_t>(part);
  }

  /// Called by the whole block, after a barrier. `read(i)` is the term at `origin + i`.
  template <Segments S, Reducer R, class Read, class Store>
  __device__ void reduce(const S& segments, std::int64_t origin, const R& reducer, const Read& read,
                         const Store& store, const LeafExchange<V>& exchange) {
    for (int leaf = warp_rank(); leaf < leaf_count_; leaf += warps) {
      const Part& part = parts_[part_of_leaf_[leaf]];
      const int first = part.begin + (leaf - part.first_leaf) * leaf_size;
      const V sum = join_leaf(first, leaf_length(part.end - first), reducer, read);
      if (lane_rank() == 0) leaf_sums_[leaf] = Packed<V>::of(sum);
    }
    __syncthreads();

    for (int p = warp_rank(); p < part_count_; p += warps) {
      const Part part = parts_[p];
      const int leaves = div_up(part.end - part.begin, leaf_size);
      const Packed<V> own = leaf_sums_[part.first_leaf + min(lane_rank(), leaves - 1)];
      if (part.whole) {
        const V sum = join_lanes(own.get(), leaves, reducer);
        if (lane_rank() == 0) store(part.segment, sum);
      } else {
        deliver(segments, part.segment, origin + part.begin, leaves, own, exchange);
      }
    }
    if (exchange.tickets == nullptr) return;
    __syncthreads();

    for (int c = 0; c < completed_count_; ++c) {
      const std::int64_t segment = completed_[c];
      const V sum = join_global_parts(exchange.sums_from(segments.start(segment)),
                                      leaves_of(segments, segment), reducer, leaf_sums_, most);
      if (thread_rank() == 0) store(segment, sum);
      __syncthreads();
    }
  }

 private:
  static_assert(Shape::capacity <= leaf_size * warp_size, "a warp joins a part's leaves at once");
  static constexpr int warps = Shape::threads / warp_size;
  // The most leaves in a tile, and so the most parts. Every part but the first has at least
  // `short_length` values for each of its leaves.
  static constexpr int most = Shape::capacity / short_length + 2;

  struct Part {
    std::int64_t segment;
    int begin;
    int end;
    int first_leaf;
    bool whole;
  };

  template <Segments S>
  __device__ static std::int64_t leaves_of(const S& segments, std::int64_t segment) {
    return div_up(segments.start(segment + 1) - segments.start(segment), leaf_size);
  }

  /// A warp writes the sums of the `leaves` from `first_value` on to global memory, one per lane.
  template <Segments S>
  __device__ void deliver(const S& segments, std::int64_t segment, std::int64_t first_value,
                          int leaves, const Packed<V>& own, const LeafExchange<V>& exchange) {
    const std::int64_t begin = segments.start(segment);
    Packed<V>* out = exchange.sums_from(begin) + (first_value - begin) / leaf_size;
    if (lane_rank() < leaves) out[lane_rank()] = own;
    if (exchange.tickets == nullptr) return;
    __syncwarp();
    // Of the segments that begin in a tile, only the last can extend past it. So that segment can
    // use the tile's ticket.
    unsigned* ticket = exchange.tickets + work_before(segments, segment) / Shape::work;
    if (lane_rank() == 0 &&
        is_last_to_arrive(ticket, static_cast<unsigned>(leaves),
                          static_cast<unsigned>(leaves_of(segments, segment)))) {
      completed_[atomicAdd(&completed_count_, 1)] = segment;
    }
  }

  Packed<V> leaf_sums_[most];
  Part parts_[most];
  std::int64_t completed_[2];
  std::uint8_t part_of_leaf_[most];
  int part_count_;
  int leaf_count_;
  int completed_count_;
};

}  // namespace weft::detail::gpu
