// The layout that `tune` builds. It stores no padding, and as few column indices as it can.
//
// Rows are cut into windows of 256, and a window into slices of 32 lanes, a row to a lane, the
// longest first. A slice is stored step by step: entry 0 of each lane, then entry 1 of each lane
// that has one, and so on. Walking a lane thus adds its row up left to right, as CSR does.
//
// A lane whose columns are those of the lane before it, or those plus one, continues that lane's
// run, and only a run's head stores columns. That covers the diagonals of a stencil and the several
// unknowns of a node alike. If all the runs of a slice repeat their values too, only the heads
// store those. A column is stored as its distance from the slice's least: in 16 bits where it fits.
//
// A row that is too long for a lane leaves its seat vacant. Each leaf of it (see order.hpp) is a
// slice of its own, whose lanes are the leaf's.
#pragma once

#include <bit>
#include <cstdint>

#include <weft/detail/search.hpp>
#include <weft/macros.hpp>
#include <weft/primitives/order.hpp>

namespace weft::detail::sliced {

// A window is a leaf of a reduction over the rows, so that a product can finish one.
inline constexpr int window_rows = leaf_size;
inline constexpr int window_slices = window_rows / lanes;

// Lanes that have run out of entries go on reading, which costs a GPU less than to stop them. The
// arrays have this many items to spare for that.
inline constexpr int overrun = lanes;

using WideCode [[gnu::may_alias]] = std::uint32_t;
using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

WEFT_HOST_DEVICE inline int count_of(LaneMask mask) {
#ifdef __CUDA_ARCH__
  return __popc(mask);
#else
  return std::popcount(mask);
#endif
}

/// The first `count` lanes, for 1 to 32.
WEFT_HOST_DEVICE constexpr LaneMask first_lanes(int count) { return all_lanes >> (lanes - count); }

struct alignas(16) Header {
  std::int64_t values;  // where the slice's values begin
  std::int64_t codes;   // and its columns, counted in 16 bits
  std::int32_t base;
  LaneMask heads;
  LaneMask shifts;  // the lanes whose columns are one past those of the lane before
  std::uint8_t steps;
  std::uint8_t last_lanes;  // how many lanes take the last step
  bool wide;                // its codes have 32 bits
  bool shares_values;

  [[nodiscard]] WEFT_HOST_DEVICE LaneMask value_heads() const {
    return shares_values ? heads : all_lanes;
  }
  /// What `lane` adds to a code to get its column.
  [[nodiscard]] WEFT_HOST_DEVICE std::uint32_t origin(int lane) const {
    return static_cast<std::uint32_t>(base + count_of(shifts & first_lanes(lane + 1)));
  }
  /// For a leaf, whose lanes differ by one step at most.
  [[nodiscard]] WEFT_HOST_DEVICE int leaf_length(int lane) const {
    return steps - (lane < last_lanes ? 0 : 1);
  }
};

/// Where `lane` finds its item in a step, if the lanes `heads` each store one.
WEFT_HOST_DEVICE inline int rank_among(LaneMask heads, int lane) {
  return count_of(heads & first_lanes(lane + 1)) - 1;
}

/// A lane of a window.
struct alignas(2) Seat {
  /// The length of a seat whose row is long, or past the last.
  static constexpr int vacant = -1;

  std::int8_t last_step;
  std::uint8_t place;  // of its row in the window

  [[nodiscard]] WEFT_HOST_DEVICE int length() const { return last_step + 1; }
};

struct Leaf {
  std::int64_t first_entry;  // in the source
  std::int64_t slot;         // of its sum, among those of all the long rows in their order
};

/// The layout without its values.
struct Pattern {
  std::int64_t rows;
  std::int64_t windows;
  std::int64_t leaf_count;
  std::int64_t long_count;
  const Header* headers;  // the windows' slices, and then the leaves
  const Seat* seats;
  const std::uint16_t* codes;
  const Leaf* leaves;  // by column, so that neighbours gather from the same part of x
  const std::int64_t* long_rows;
  const std::int64_t* first_slots;   // for each long row, and one past the last
  const std::int64_t* longs_before;  // for each window, and one past the last

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t row_slices() const { return windows * window_slices; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t slices() const { return row_slices() + leaf_count; }

  [[nodiscard]] WEFT_HOST_DEVICE int length(std::int64_t slice, int lane) const {
    return slice < row_slices() ? max(seats[slice * lanes + lane].length(), 0)
                                : headers[slice].leaf_length(lane);
  }
  /// Which of the long rows a leaf's slot belongs to.
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t long_row_of(std::int64_t slot) const {
    return partition_point(long_count, [&](std::int64_t i) { return first_slots[i + 1] > slot; });
  }
  /// The column that `lane` makes of its slice's `i`th code.
  [[nodiscard]] WEFT_HOST_DEVICE std::uint32_t column(const Header& header, int lane, int i) const {
    const std::uint16_t* first = codes + header.codes;
    return header.origin(lane) +
           (header.wide ? reinterpret_cast<const WideCode*>(first)[i] : first[i]);
  }
};

/// How a GPU runs the product. No choice here changes a bit.
struct Launch {
  int threads = 128;
  int windows = 2;           // to a block
  bool evict_first = false;  // whether the matrix is marked as read once
};

/// `Stored` may be narrower than the type that the product is computed in.
template <class Stored>
struct Matrix {
  Pattern pattern;
  const Stored* values;
  Launch launch{};
};

/// Calls `visit(step, code, value)` for each step of `lane`, with its places among the slice's
/// codes and values.
WEFT_DETAIL_CALLS_FUNCTOR
template <class Visit>
WEFT_HOST_DEVICE void walk_lane(const Pattern& pattern, const Header& header, std::int64_t slice,
                                int lane, const Visit& visit) {
  const int length = pattern.length(slice, lane);
  int code = rank_among(header.heads, lane);
  int value = rank_among(header.value_heads(), lane);
  for (int step = 0, active = lanes; step < length; --active) {
    const int end = pattern.length(slice, active - 1);
    if (end == step) continue;
    const int codes = count_of(header.heads & first_lanes(active));
    const int values = count_of(header.value_heads() & first_lanes(active));
    for (; step < end; ++step, code += codes, value += values) visit(step, code, value);
  }
}

}  // namespace weft::detail::sliced
