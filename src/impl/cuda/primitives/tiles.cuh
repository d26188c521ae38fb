// Cuts segments into tiles of equal work by a merge-path search, with no precomputed table.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/primitives/order.hpp>
#include <weft/primitives/segments.hpp>

namespace weft::detail::gpu {

/// A boundary between tiles: the first value after it, and the segment that the value is in. It
/// never splits a short segment or a leaf, so that no tile depends on another's order of work.
struct alignas(16) Cut {
  std::int64_t segment;
  std::int64_t value;
};

/// The last cut at or before `work`, found by each group of `Width` neighbouring lanes. A wider
/// group reads more offsets, but waits for memory fewer times. The whole warp must call.
template <int Width, Segments S>
__device__ Cut find_cut(const S& segments, std::int64_t work) {
  constexpr unsigned group_bits = whole_warp >> (warp_size - Width);
  const int member = lane_rank() % Width;
  // The answer is one of the `size` segments from `low`.
  std::int64_t low = 0;
  std::int64_t size = segments.count + 1;
  while (__any_sync(whole_warp, size > 1)) {
    const std::int64_t step = (size + Width) / (Width + 1);
    const std::int64_t ahead = (member + 1) * step;
    const bool reached = ahead < size && work_before(segments, low + ahead) <= work;
    const unsigned votes = __ballot_sync(whole_warp, reached) >> (lane_rank() - member);
    const std::int64_t advance = __popc(votes & group_bits) * step;
    low += advance;
    size = min(size - advance, step);
  }

  const std::int64_t begin = segments.start(low);
  const std::int64_t length = segments.start(min(low + 1, segments.count)) - begin;
  if (length <= short_length) return {low, begin};
  const auto into = max<std::int64_t>(min(work - low - begin, length - 1), 0);
  return {low, begin + into / leaf_size * leaf_size};
}

inline constexpr int cut_threads = 256;
// With eight lanes per search, one wave of blocks finds the cuts for 60 million entries.
inline constexpr int cut_width = 8;

/// Finds every tile's cut in advance, for a reduction too large to hide its blocks' own searches.
template <Segments S>
__global__ void __launch_bounds__(cut_threads)
    find_cuts_kernel(S segments, std::int64_t tile_work, std::int64_t count, Cut* cuts) {
  constexpr int per_block = cut_threads / cut_width;
  grid_dependency_sync();
  for (std::int64_t first = std::int64_t{blockIdx.x} * per_block; first < count;
       first += std::int64_t{gridDim.x} * per_block) {
    const std::int64_t i = first + thread_rank() / cut_width;
    const Cut cut = find_cut<cut_width>(segments, i * tile_work);
    if (i < count && thread_rank() % cut_width == 0) cuts[i] = cut;
  }
}

/// Queues `find_cuts_kernel`, and returns `cuts`, which needs one more element than there
/// are tiles.
template <Segments S>
const Cut* find_cuts(const Operation& op, const S& segments, std::int64_t tile_work, Cut* cuts) {
  const auto kernel = find_cuts_kernel<S>;
  const std::int64_t count = div_up(total_work(segments), tile_work) + 1;
  const std::int64_t blocks = div_up(count * cut_width, cut_threads);
  launch(op, kernel, dependent_launch(striding_grid(op, kernel, blocks, cut_threads)), segments,
         tile_work, count, cuts);
  return cuts;
}

}  // namespace weft::detail::gpu
