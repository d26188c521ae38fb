// The product of a real sliced matrix and a contiguous x.
#include <bit>
#include <cstdint>

#include <weft/impl/serial/simd/dispatch.hpp>
#include <weft/impl/serial/simd/pack.hpp>
#include <weft/impl/serial/simd/prefetch.hpp>
#include <weft/impl/serial/tuned/leaf_runs.hpp>
#include <weft/impl/serial/tuned/parts.hpp>
#include <weft/impl/serial/tuned/slice_walk.hpp>

namespace weft::detail::simd {
namespace {

using sliced::Header;
using sliced::LaneRow;

// The prefetch distance for x, in codes. Half of it gains less, and more gains nothing.
constexpr int lookahead = 64;

/// How many lanes take `step`, which the last lane must not. It is a binary search with no branch
/// to mispredict.
int lanes_taking(const LaneRow* lane_rows, int step) {
  int count = 0;
  for (int half = lanes / 2; half > 0; half /= 2) {
    count += lane_rows[count + half - 1].last_step >= step ? half : 0;
  }
  return count;
}

/// Sums the 32 lanes of a slice, phase by phase. `lane_rows` is null for a leaf.
template <int Width, class Code, class T, class Stored>
void sum_lanes(const sliced::Matrix<Stored>& A, const Header header, const LaneRow* lane_rows,
               const T* x, std::int64_t size, T* sums) {
  const sliced::Pattern& pattern = A.pattern;
  const std::int64_t wide_codes_left =
      (pattern.headers[pattern.slices() - 1].codes - header.codes) / 2;
  const bool prefetches = size * std::int64_t{sizeof(T)} > least_prefetched_bytes;
  Phase<T, Stored, Code> at{
      .steps = 0,
      .active = lanes,
      .heads = header.heads,
      .shifts = header.shifts,
      .shares_values = header.shares_values,
      .lookahead =
          !prefetches || wide_codes_left < header.steps * lanes + lookahead ? 0 : lookahead,
      .values = A.values + header.values,
      .codes = reinterpret_cast<const Code*>(pattern.codes + header.codes),
      .x = x + header.base,
      .sums = sums};
  LaneSums<T, Width>{}.store_to(sums);

  for (int step = 0; step < header.steps;) {
    const int last = at.active - 1;
    const int end =
        lane_rows == nullptr ? header.leaf_length(last) : max(lane_rows[last].length(), 0);
    at.steps = end - step;
    if (at.steps > 0) walk<Width>(at);
    if (end == header.steps) return;

    step = end;
    at.values += at.steps * at.value_stride();
    at.codes += at.steps * at.code_stride();
    at.active = lane_rows == nullptr ? header.last_lanes : lanes_taking(lane_rows, step);
    at.heads &= first_lanes(at.active);
    at.shifts &= first_lanes(at.active);
  }
}

/// Prefetches what a later slice needs before it can start: its header, `LaneRow`s and first codes.
void prefetch_later_slice(const sliced::Pattern& pattern, std::int64_t slice) {
  constexpr int slices_ahead = 8;
  constexpr int codes_ahead = 256;
  prefetch(pattern.headers, slice + slices_ahead);
  prefetch(pattern.lane_rows, (slice + slices_ahead) * lanes);
  prefetch(pattern.codes, pattern.headers[slice].codes + codes_ahead);
}

}  // namespace

template <Real T, Real Stored>
void VectorProducts<T, Stored>::sum(const sliced::Matrix<Stored>& A, std::int64_t part, const T* x,
                                    std::int64_t size, T* out) {
  const sliced::SliceRange slices = A.pattern.slices_of(part);
  dispatch([=, &A]<int Size>(Register<Size>) {
    constexpr int width = Size / sizeof(T);
    for (std::int64_t slice = slices.begin; slice < slices.end; ++slice) {
      prefetch_later_slice(A.pattern, slice);
      const Header& header = A.pattern.headers[slice];
      const bool is_leaf = slice >= A.pattern.row_slices();
      if (is_leaf && size * std::int64_t{sizeof(T)} > least_prefetched_bytes)
        prefetch_next_leaf(A.pattern, slice, [=](std::int64_t column) { prefetch(x, column); });
      if (is_leaf &&
          (header.wide ? sum_contiguous_runs<width, std::uint32_t>(A, header, x, size, out)
                       : sum_contiguous_runs<width, std::uint16_t>(A, header, x, size, out)))
        return;
      const LaneRow* lane_rows = is_leaf ? nullptr : A.pattern.lane_rows + slice * lanes;
      // The sort is stable, so consecutive rows of one length need no permutation back.
      const bool in_order = !is_leaf && lane_rows[0].last_step == lane_rows[lanes - 1].last_step &&
                            lane_rows[lanes - 1].place - lane_rows[0].place == lanes - 1;
      alignas(Size) T by_lane[lanes];
      T* sums = in_order ? out + lane_rows[0].place : by_lane;
      header.wide ? sum_lanes<width, std::uint32_t>(A, header, lane_rows, x, size, sums)
                  : sum_lanes<width, std::uint16_t>(A, header, lane_rows, x, size, sums);
      if (is_leaf) {
        *out = std::bit_cast<LaneSums<T, width>>(by_lane).total();
      } else if (!in_order) {
#pragma GCC unroll 32
        for (int lane = 0; lane < lanes; ++lane) out[lane_rows[lane].place] = by_lane[lane];
      }
    }
  });
}

template void VectorProducts<float, float>::sum(const sliced::Matrix<float>&, std::int64_t,
                                                const float*, std::int64_t, float*);
template void VectorProducts<double, float>::sum(const sliced::Matrix<float>&, std::int64_t,
                                                 const double*, std::int64_t, double*);
template void VectorProducts<double, double>::sum(const sliced::Matrix<double>&, std::int64_t,
                                                  const double*, std::int64_t, double*);

}  // namespace weft::detail::simd
