// Lays out the pattern of a CSR matrix in slices, on the matrix's own space.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/dense/vector.hpp>
#include <weft/impl/generic/dense/runs.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/tuned/sliced/source.hpp>
#include <weft/impl/generic/tuned/sliced/storage.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/primitives/index_primitives.hpp>

namespace weft::detail::sliced {

/// Assigns a window's rows to its lanes by a stable counting sort, the longest first. `sizes` are
/// the rows' lengths plus one, with 0 for a row that leaves its lane vacant.
WEFT_HOST_DEVICE inline void sort_window(const std::uint8_t* sizes, LaneRow* lane_rows) {
  int largest = 0;
  for (int i = 0; i < window_rows; ++i) largest = max<int>(largest, sizes[i]);
  std::uint16_t next[short_length + 2];
  for (int size = 0; size <= largest; ++size) next[size] = 0;
  for (int i = 0; i < window_rows; ++i) ++next[sizes[i]];
  for (int size = largest, lane = 0; size >= 0; --size) {
    const int rows = next[size];
    next[size] = static_cast<std::uint16_t>(lane);
    lane += rows;
  }
  for (int i = 0; i < window_rows; ++i) {
    lane_rows[next[sizes[i]]++] = {static_cast<std::int8_t>(sizes[i] - 2),
                                   static_cast<std::uint8_t>(i)};
  }
}

template <class Space>
void sort_windows(const char* op, const CsrSource& source, PatternStorage<Space>& out) {
  const Space space = out.space();
  const std::int64_t windows = out.view().windows;
  Vector<std::uint8_t, Space> row_sizes(space, windows * window_rows, uninitialized);
  assign(
      op, row_sizes.view(), WEFT_LAMBDA(std::int64_t row) {
        const std::int64_t length = row < source.rows ? source.row_length(row) : LaneRow::vacant;
        return static_cast<std::uint8_t>(length <= short_length ? length + 1 : 0);
      });
  out.lane_rows = {space, row_sizes.size(), uninitialized};
  const std::uint8_t* sizes = row_sizes.data();
  LaneRow* lane_rows = out.lane_rows.data();
  Backend<Space>::for_each(
      op, space, windows, WEFT_LAMBDA(std::int64_t window) {
        sort_window(sizes + window * window_rows, lane_rows + window * window_rows);
      });
}

struct Range {
  std::int64_t first;
  int count;
};

/// Finds the long rows, cuts them into leaves, and allocates the headers of all the slices.
template <class Space>
void cut_long_rows(const char* op, const CsrSource& source, PatternStorage<Space>& out) {
  const Space space = out.space();
  const Pattern shape = out.view();
  // A window's vacant lanes come last: first its long rows in order, then any past the
  // matrix's end.
  const auto long_rows_in = WEFT_LAMBDA(std::int64_t window, std::int64_t* rows) {
    const LaneRow* lane_rows = shape.lane_rows + window * window_rows;
    int first = window_rows;
    while (first > 0 && lane_rows[first - 1].length() == LaneRow::vacant) --first;
    const std::int64_t count = min(shape.rows - window * window_rows, window_rows) - first;
    for (int i = 0; rows != nullptr && i < count; ++i)
      rows[i] = window * window_rows + lane_rows[first + i].place;
    return count;
  };
  auto [before, count] = offsets_from(
      op, space, shape.windows,
      WEFT_LAMBDA(std::int64_t window) { return long_rows_in(window, nullptr); });
  if (count == 0) {
    out.headers = {space, shape.row_slices(), uninitialized};
    return;
  }
  out.long_rows_before = std::move(before);
  out.long_rows = {space, count, uninitialized};
  const std::int64_t* long_rows_before = out.long_rows_before.data();
  std::int64_t* long_rows = out.long_rows.data();
  Backend<Space>::for_each(
      op, space, shape.windows,
      WEFT_LAMBDA(std::int64_t w) { long_rows_in(w, long_rows + long_rows_before[w]); });

  auto [slots, leaf_count] = offsets_from(
      op, space, count,
      WEFT_LAMBDA(std::int64_t i) { return div_up(source.row_length(long_rows[i]), leaf_size); });
  out.first_slots = std::move(slots);
  const Pattern longs = out.view();
  const auto entries_of = WEFT_LAMBDA(std::int64_t slot) {
    const std::int64_t i = longs.long_row_of(slot);
    const std::int64_t first =
        source.offsets[long_rows[i]] + (slot - longs.first_slots[i]) * leaf_size;
    return Range{first, leaf_length(source.offsets[long_rows[i] + 1] - first)};
  };

  Vector<std::uint32_t, Space> columns(space, leaf_count, uninitialized);
  assign(
      op, columns.view(), WEFT_LAMBDA(std::int64_t slot) {
        const Range entries = entries_of(slot);
        return static_cast<std::uint32_t>(source.columns[entries.first + entries.count / 2]);
      });
  const auto by_column = sorting_order<std::int64_t>(op, columns.view(), 31);
  out.leaves = {space, leaf_count, uninitialized};
  out.headers = {space, shape.row_slices() + leaf_count, uninitialized};
  const std::int64_t* order = by_column.data();
  Leaf* leaves = out.leaves.data();
  Header* headers = out.headers.data() + shape.row_slices();
  Backend<Space>::for_each(
      op, space, leaf_count, WEFT_LAMBDA(std::int64_t leaf) {
        const Range entries = entries_of(order[leaf]);
        leaves[leaf] = {entries.first, order[leaf]};
        headers[leaf] = {};
        headers[leaf].steps = static_cast<std::uint8_t>(div_up(entries.count, lanes));
        headers[leaf].last_lanes = static_cast<std::uint8_t>((entries.count - 1) % lanes + 1);
      });
}

/// The range of a head's columns, or how a lane that isn't a head continues its run.
struct LaneColumns {
  static constexpr std::int32_t same = -1;
  static constexpr std::int32_t shifted = -2;

  std::int32_t least;  // a head's smallest column, or else `same` or `shifted`
  std::int32_t most;
};

WEFT_HOST_DEVICE inline LaneColumns classify_lane(const CsrSource& source, const Pattern& pattern,
                                                  std::int64_t slice, int lane) {
  const Lane own = source.lane(pattern, slice, lane);
  if (own.length == 0) return {LaneColumns::same, 0};
  const Lane before = lane > 0 ? source.lane(pattern, slice, lane - 1) : Lane{};
  const std::int64_t shift = source.columns[own[0]] - source.columns[before[0]];
  bool continues = before.length == own.length && (shift == 0 || shift == 1);
  LaneColumns found{highest<std::int32_t>, 0};
  for (int step = 0; step < own.length; ++step) {
    const auto column = static_cast<std::int32_t>(source.columns[own[step]]);
    continues = continues && column - source.columns[before[step]] == shift;
    found = {min(found.least, column), max(found.most, column)};
  }
  if (!continues) return found;
  return {shift == 0 ? LaneColumns::same : LaneColumns::shifted, 0};
}

/// Fills in a header except for its offsets, and returns the size of its codes in 16-bit units.
WEFT_HOST_DEVICE inline int fill_header(const Pattern& pattern, std::int64_t slice,
                                        const LaneColumns* lane_columns, Header& out) {
  Header header{};
  header.steps = static_cast<std::uint8_t>(pattern.length(slice, 0));
  header.heads = 1;
  std::int32_t least = highest<std::int32_t>;
  std::int32_t most = lowest<std::int32_t>;
  int codes = 0;
  for (int lane = 0, shifts = 0; lane < lanes; ++lane) {
    const LaneColumns found = lane_columns[lane];
    const int length = pattern.length(slice, lane);
    if (length == header.steps) ++header.last_lanes;
    if (found.least == LaneColumns::shifted) {
      header.shifts |= LaneMask{1} << lane;
      ++shifts;
    } else if (found.least != LaneColumns::same) {
      header.heads |= LaneMask{1} << lane;
      least = min(least, found.least - shifts);
      most = max(most, found.most - shifts);
      codes += length;
    }
  }
  header.base = codes > 0 ? least : 0;
  header.wide = std::int64_t{most} - least > highest<std::uint16_t>;
  // Wide codes need no base. Without one, a CPU can prefetch x through the next slice's codes.
  if (header.wide) header.base = min(header.base, 0);
  out = header;
  return header.wide ? 2 * codes : codes + codes % 2;  // keeps wide codes aligned
}

template <class Space>
void encode_columns(const char* op, const CsrSource& source, PatternStorage<Space>& out) {
  const Space space = out.space();
  const Pattern pattern = out.view();
  Header* headers = out.headers.data();
  Vector<LaneColumns, Space> lane_storage(space, pattern.slices() * lanes, uninitialized);
  LaneColumns* lane_columns = lane_storage.data();
  Backend<Space>::for_each(
      op, space, lane_storage.size(), WEFT_LAMBDA(std::int64_t i) {
        lane_columns[i] = classify_lane(source, pattern, i / lanes, static_cast<int>(i % lanes));
      });
  const auto [offsets, count] = offsets_from(
      op, space, pattern.slices(), WEFT_LAMBDA(std::int64_t s) {
        return fill_header(pattern, s, lane_columns + s * lanes, headers[s]);
      });
  lane_storage = Vector<LaneColumns, Space>(space);

  out.codes = {space, count + 2 * overrun};
  std::uint16_t* codes = out.codes.data();
  const std::int64_t* first_codes = offsets.data();
  Backend<Space>::for_each(
      op, space, pattern.slices(),
      WEFT_LAMBDA(std::int64_t slice) { headers[slice].codes = first_codes[slice]; });
  Backend<Space>::for_each(
      op, space, pattern.slices() * lanes, WEFT_LAMBDA(std::int64_t i) {
        const std::int64_t slice = i / lanes;
        const auto lane = static_cast<int>(i % lanes);
        const Header header = headers[slice];
        if ((header.heads >> lane & 1) == 0) return;
        const Lane entries = source.lane(pattern, slice, lane);
        walk_lane(pattern, header, slice, lane, [&](int step, int at, int /*value*/) {
          const auto code =
              static_cast<std::uint32_t>(source.columns[entries[step]]) - header.origin(lane);
          if (header.wide) {
            reinterpret_cast<WideCode*>(codes + header.codes)[at] = code;
          } else {
            codes[header.codes + at] = static_cast<std::uint16_t>(code);
          }
        });
      });
}

template <class Space>
PatternStorage<Space> build_pattern(const char* op, Space space, const CsrSource& source) {
  PatternStorage<Space> out(space, source.rows);
  sort_windows(op, source, out);
  cut_long_rows(op, source, out);
  encode_columns(op, source, out);
  return out;
}

}  // namespace weft::detail::sliced
