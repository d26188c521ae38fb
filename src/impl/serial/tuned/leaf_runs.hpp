// The leaves of long rows whose columns come in runs, as in a row of blocks. Each run reads a few
// cache lines of x, far from the last.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include <weft/impl/serial/simd/pack.hpp>
#include <weft/impl/serial/tuned/slice_walk.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::simd {

/// Calls `prefetch_column` for both ends of each run in the leaf after `slice`. Too few of those
/// misses would overlap otherwise.
template <class Prefetch>
void prefetch_next_leaf(const sliced::Pattern& pattern, std::int64_t slice,
                        const Prefetch& prefetch_column) {
  if (slice + 1 == pattern.slices()) return;
  const sliced::Header header = pattern.headers[slice + 1];
  const int runs = sliced::count_lanes(header.heads);
  if (runs > lanes / 2) return;
  const int steps = header.leaf_length(lanes - 1);
  sliced::LaneMask later = header.heads;
  for (int run = 0; run < runs; ++run) {
    const int head = std::countr_zero(later);
    later &= later - 1;
    const int span = std::countr_zero(later) - 1 - head;
    for (int step = 0; step < steps; ++step) {
      const std::int64_t column = pattern.column(header, head, step * runs + run);
      prefetch_column(column);
      prefetch_column(column + span);
    }
  }
}

/// Sums a full leaf whose runs are all contiguous in x, or returns false. It copies the
/// runs side by side in chunks of one size, each over the excess of the last, since a branch on
/// their lengths would be mispredicted.
template <int Width, class Code, class T, class Stored>
bool sum_contiguous_runs(const sliced::Matrix<Stored>& A, const sliced::Header& header, const T* x,
                         std::int64_t size, T* out) {
  constexpr int chunk = 8;
  const int runs = count_lanes(header.heads);
  if (runs > lanes / 2 || (header.heads | header.shifts) != sliced::all_lanes ||
      header.shares_values || header.leaf_length(lanes - 1) != lane_steps)
    return false;
  const auto* codes = reinterpret_cast<const Code*>(A.pattern.codes + header.codes);
  alignas(cache_line) T gathered[lane_steps][lanes + 2 * chunk];
  for (int lane = 0; lane < lanes;) {
    const Code* own = codes + sliced::rank_among(header.heads, lane);
    const std::uint32_t origin = header.origin(lane);
    for (int step = 0; step < lane_steps; ++step) {
      const std::int64_t column = origin + own[std::int64_t{step} * runs];
      if (column + chunk > size) return false;
      std::memcpy(gathered[step] + lane, x + column, chunk * sizeof(T));
    }
    lane += min(1 + std::countr_one(header.shifts >> lane >> 1), chunk);
  }

  using P = Pack<T, Width>;
  const Stored* values = A.values + header.values;
  LaneSums<T, Width> sums;
  for (int step = 0; step < lane_steps; ++step, values += lanes) {
    prefetch_stream<lanes>(values);
    unrolled<lanes / Width>([&](auto p) {
      sums.packs[p] += load<P>(values + p * Width) * load<P>(gathered[step] + p * Width);
    });
  }
  *out = sums.total();
  return true;
}

}  // namespace weft::detail::simd
