// The sliced layout that `tune` builds: SELL-C-sigma with C = 32 and sigma = 256, but with no
// padding and with compressed column indices.
//
// Rows are cut into windows of 256, and sorted within each by length, the longest first. A window
// has eight slices of 32 lanes, and each lane holds one row. A slice is stored step by step: entry
// 0 of each lane, then entry 1 of each lane that has one, and so on. Walking a lane thus adds its
// row up left to right, as CSR does.
//
// A run is a sequence of lanes, each of which has the columns of the lane before it, or those plus
// one. Only a run's first lane, its head, stores columns. That covers both the diagonals of a
// stencil and the several unknowns of a mesh node. If all the runs of a slice repeat their values
// too, only the heads store values. A column is stored as a code: its distance from the slice's
// smallest column, in 16 bits where that fits.
//
// A long row, one of more than `short_length` entries, leaves its lane vacant. It is cut into the
// leaves of the summation order (primitives/order.hpp), and each leaf is a slice of its own.
#pragma once

#include <bit>
#include <cstdint>

#include <weft/detail/search.hpp>
#include <weft/macros.hpp>
#include <weft/primitives/order.hpp>

namespace weft::detail::sliced {

// A window is as long as a leaf of a reduction over the rows. A product can then reduce each
// window's results as soon as it has them, and keep the summation order.
inline constexpr int window_rows = leaf_size;
inline constexpr int window_slices = window_rows / lanes;

// On a GPU, lanes that have run out of entries go on reading, which costs less than stopping them.
// The arrays of codes and values end with this many spare elements for those reads.
inline constexpr int overrun = lanes;

using WideCode [[gnu::may_alias]] = std::uint32_t;
using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

WEFT_HOST_DEVICE inline int count_lanes(LaneMask mask) {
#ifdef __CUDA_ARCH__
  return __popc(mask);
#else
  return std::popcount(mask);
#endif
}

/// The mask of the first `count` lanes, where `count` is from 1 to 32.
WEFT_HOST_DEVICE constexpr LaneMask first_lanes(int count) { return all_lanes >> (lanes - count); }

/// Where a slice is stored, and how it is compressed.
struct alignas(16) Header {
  std::int64_t values;      // offset of the slice's first value
  std::int64_t codes;       // offset of its first code, in units of 16 bits
  std::int32_t base;        // the column that code 0 stands for in lane 0
  LaneMask heads;           // the lanes that store codes
  LaneMask shifts;          // the lanes whose columns are one past those of the lane before
  std::uint8_t steps;       // the length of the longest lane
  std::uint8_t last_lanes;  // how many lanes take the last step
  bool wide;                // its codes have 32 bits
  bool shares_values;       // only the heads store values

  [[nodiscard]] WEFT_HOST_DEVICE LaneMask value_heads() const {
    return shares_values ? heads : all_lanes;
  }
  /// What `lane` adds to a code to get its column.
  [[nodiscard]] WEFT_HOST_DEVICE std::uint32_t origin(int lane) const {
    return static_cast<std::uint32_t>(base + count_lanes(shifts & first_lanes(lane + 1)));
  }
  /// The length of `lane` if the slice is a leaf, whose lanes differ by one step at most.
  [[nodiscard]] WEFT_HOST_DEVICE int leaf_length(int lane) const {
    return steps - (lane < last_lanes ? 0 : 1);
  }
};

/// The index, within one step, of the code or value that `lane` reads, if only `heads` store one.
WEFT_HOST_DEVICE inline int rank_among(LaneMask heads, int lane) {
  return count_lanes(heads & first_lanes(lane + 1)) - 1;
}

/// The row that a lane holds after its window is sorted: SELL-C-sigma's permutation and row length.
struct alignas(2) LaneRow {
  /// The `length()` of a lane whose row is long, or lies past the last row of the matrix.
  static constexpr int vacant = -1;

  std::int8_t last_step;
  std::uint8_t place;  // the row's index within its window

  [[nodiscard]] WEFT_HOST_DEVICE int length() const { return last_step + 1; }
};

/// Up to `leaf_size` consecutive entries of a long row.
struct Leaf {
  std::int64_t first_entry;  // index into the CSR arrays
  std::int64_t slot;         // index of its sum in the array of leaf sums, which is in row order
};

struct SliceRange {
  std::int64_t begin;
  std::int64_t end;
};

/// The layout without its values.
struct Pattern {
  std::int64_t rows;
  std::int64_t windows;
  std::int64_t leaf_count;
  std::int64_t long_count;
  const Header* headers;     // the windows' slices, and then the leaves
  const LaneRow* lane_rows;  // one for each lane of each window
  const std::uint16_t* codes;
  const Leaf* leaves;  // sorted by column, so that neighbours gather from the same part of x
  const std::int64_t* long_rows;         // their row indices, ascending
  const std::int64_t* first_slots;       // offsets of the long rows into the leaf sums
  const std::int64_t* long_rows_before;  // offsets of the windows into `long_rows`

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t row_slices() const { return windows * window_slices; }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t slices() const { return row_slices() + leaf_count; }

  /// The slices of a window or, for a `part` past the windows, of a leaf.
  [[nodiscard]] SliceRange slices_of(std::int64_t part) const {
    if (part < windows) return {part * window_slices, (part + 1) * window_slices};
    return {row_slices() + part - windows, row_slices() + part - windows + 1};
  }

  [[nodiscard]] WEFT_HOST_DEVICE int length(std::int64_t slice, int lane) const {
    return slice < row_slices() ? max(lane_rows[slice * lanes + lane].length(), 0)
                                : headers[slice].leaf_length(lane);
  }
  /// The scratch memory of a product, in values of x's type.
  [[nodiscard]] std::int64_t scratch_values() const { return leaf_count; }
  /// Which of the long rows a leaf's slot belongs to.
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t long_row_of(std::int64_t slot) const {
    return partition_point(long_count, [&](std::int64_t i) { return first_slots[i + 1] > slot; });
  }
  /// Decodes the slice's `i`th code into a column of `lane`.
  [[nodiscard]] WEFT_HOST_DEVICE std::uint32_t column(const Header& header, int lane, int i) const {
    const std::uint16_t* first = codes + header.codes;
    return header.origin(lane) +
           (header.wide ? reinterpret_cast<const WideCode*>(first)[i] : first[i]);
  }
};

/// The kernels of the product on a GPU.
enum class Walk : std::uint8_t {
  cached,
  streaming,  // it reads the matrix with loads that are evicted first
  light,      // for short rows: more threads, up to 512 to a block, with fewer loads in flight each
};

/// The launch configuration of the product on a GPU. It never affects the result's bits.
struct Launch {
  int threads = 128;
  int windows = 2;  // per block
  Walk walk = Walk::cached;
};

/// A view of a sliced matrix. `Stored` may be narrower than the type that the product is
/// computed in.
template <class Stored>
struct Matrix {
  Pattern pattern;
  const Stored* values;
  Launch launch{};

  template <class Other>
  [[nodiscard]] Matrix<Other> as() const {
    return {pattern, static_cast<const Other*>(values), launch};
  }
};

/// Calls `visit(step, code, value)` for each entry of `lane`. `code` and `value` are the entry's
/// indices among the slice's codes and values.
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
    const int codes = count_lanes(header.heads & first_lanes(active));
    const int values = count_lanes(header.value_heads() & first_lanes(active));
    for (; step < end; ++step, code += codes, value += values) visit(step, code, value);
  }
}

}  // namespace weft::detail::sliced
