// The team of a GPU: a part of a warp, or a whole block. Its tiles are in shared memory if they
// fit. The teams of a warp run in lockstep. They load and store together, so that small systems
// still fill cache lines.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>

#include <weft/batched/detail/batch.hpp>
#include <weft/batched/detail/team.hpp>
#include <weft/impl/cuda/batched/tile_copy.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>

namespace weft::detail::gpu {

/// `lanes / size`, for a `size` that is a power of two.
__device__ inline int teams_in(int lanes, int size) { return lanes >> (__ffs(size) - 1); }

/// The systems of a warp, or the one of a block. A team beyond them computes on whatever its tiles
/// hold, and stores nothing.
template <class T>
struct SystemGroup {
  std::int64_t first;
  int count;
  T* scratch;
  int each;  // the numbers from one system's tiles to the next one's
};

/// With `Lanes`, the team's size is a constant.
template <class T, bool InShared = true, int Lanes = 0>
class LaneTeam {
 public:
  static constexpr bool in_shared = InShared;
  static constexpr int fixed_lanes = Lanes;
  static constexpr int most_lanes = Lanes > 0 ? 128 : 256;  // in a block
  static constexpr int spare = 0;  // numbers of scratch memory before the first tile

  /// `size` is a power of two up to a warp, or else the block's size.
  __device__ LaneTeam(int size, const SystemGroup<T>& group)
      : size_(size),
        rank_(is_block() ? thread_rank() : thread_rank() & (size - 1)),
        own_(is_block() ? 0 : teams_in(lane_rank(), size)),
        group_(group),
        free_(group.scratch + own_ * group.each) {}

  [[nodiscard]] __device__ int rank() const { return rank_; }
  [[nodiscard]] __device__ int size() const { return size_; }

  __device__ void sync() const { is_block() ? __syncthreads() : __syncwarp(); }
  [[nodiscard]] __device__ static bool in_any_system(bool condition) {
    return __any_sync(whole_warp, condition);
  }

  template <class Body>
  __device__ void for_each(int begin, int end, const Body& body) const {
    sync();
#pragma unroll 1
    for (int i = begin + rank_; i < end; i += size_) body(i);
    sync();
  }

  template <class U>
  __device__ void swap_rows(const batched::Tile<U>& a, int k, int other) const {
    for_each(0, other != k ? a.cols() : 0, [&](int j) {
      const U upper = a(k, j);
      a(k, j) = a(other, j);
      a(other, j) = upper;
    });
  }

  template <class U>
  __device__ batched::Tile<U> tile(int rows, int cols) {
    return batched::take_tile<U>(free_, rows, cols);
  }

  template <class U>
  __device__ batched::Tile<U> load(const batched::Batch<const U>& from) {
    const auto to = tile<U>(from.rows, from.cols);
    each_element(from, to, [](const U* element, U* in_tile) {
      if constexpr (InShared) {
        start_copy_to_shared(element, in_tile);
      } else {
        *in_tile = *element;
      }
    });
    return to;
  }

  __device__ void wait_for_loads() const {
    if constexpr (InShared) {
      __pipeline_commit();
      __pipeline_wait_prior(0);
    }
    sync();
  }

  template <class U>
  __device__ void store(const batched::Tile<U>& from, const batched::Batch<U>& to) const {
    sync();
    each_element(to, from, [](U* element, const U* in_tile) { *element = *in_tile; });
  }

  __device__ void report(int status, const batched::Batch<int>& to) const {
    if (rank_ == 0 && own_ < group_.count) *to.at(group_.first + own_, 0, 0) = status;
  }

 private:
  [[nodiscard]] __device__ bool is_block() const { return size_ > warp_size; }

  template <class U, class V, class Visit>
  __device__ void each_element(const batched::Batch<U>& batch, const batched::Tile<V>& tile,
                               const Visit& visit) const {
    if (Lanes >= 4 && batch.cols == 1) {  // the team alone fills a sector
#pragma unroll 1
      for (int i = own_ < group_.count ? rank_ : batch.rows; i < batch.rows; i += Lanes)
        visit(batch.at(group_.first + own_, i, 0), &tile(i, 0));
      return;
    }
    // NOLINTNEXTLINE(bugprone-sizeof-expression): they may be one type
    const int apart = group_.each * static_cast<int>(sizeof(T) / sizeof(V));
    const TileWalk<U> walk(is_block() ? rank_ : lane_rank(), max(size_, warp_size), batch,
                           group_.count, batched::tile_pitch(tile.cols()), apart);
    walk(batch.at(group_.first, 0, 0), &tile(0, 0) - own_ * apart, visit);
  }

  int size_;
  int rank_;
  int own_;  // system, in the group
  SystemGroup<T> group_;
  T* free_;
};

}  // namespace weft::detail::gpu
