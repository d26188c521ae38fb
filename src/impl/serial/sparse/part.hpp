// Submatrices on the host: each row is selected, renumbered and sorted while it is in the cache.
#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/impl/serial/sparse/kernels.hpp>
#include <weft/impl/serial/sparse/row_ranges.hpp>
#include <weft/impl/serial/sparse/row_sorter.hpp>

namespace weft::detail {

namespace serial {

/// Fills the rows of `out` from `begin` up to `end`.
template <class Index, class Space>
void take_rows(const AnyPattern<Space> A, const Selection rows, const Renumbering columns,
               DerivedPattern<Space>& out, std::int64_t begin, std::int64_t end) {
  RowSorter<Index> sorter;
  GrowingArray<Index> column_space;
  GrowingArray<std::int64_t> origin_space;
  const AnyIndices offsets = out.pattern.offsets.view();
  const WritableIndices column_out = out.pattern.columns.out(), origin_out = out.origins.out();
  for (std::int64_t row = begin; row < end; ++row) {
    const std::int64_t from = A.offsets[rows[row]], to = A.offsets[rows[row] + 1];
    Index* kept = column_space.with_room(to - from);
    std::int64_t* origins = origin_space.with_room(to - from);
    std::int64_t n = 0;
    for (std::int64_t k = from; k < to; ++k) {
      kept[n] = static_cast<Index>(columns[A.columns[k]]);
      origins[n] = k;
      n += kept[n] >= 0;
    }
    const auto move = [&, first = offsets[row]](std::int64_t i, std::int64_t place) {
      column_out.set(first + place, kept[i]);
      origin_out.set(first + place, origins[i]);
    };
    if (std::is_sorted(kept, kept + n)) {
      for (std::int64_t i = 0; i < n; ++i) move(i, i);
    } else {
      sorter.template sort<true>(kept, n, move);
    }
  }
}

}  // namespace serial

template <HostSpace Space>
DerivedPattern<Space> SparseKernels<Space>::part(const char* op, const AnyPattern<Space>& A,
                                                 Selection rows, Renumbering columns,
                                                 EntryLimit limit) {
  const std::int64_t cols = columns.slice.count;
  auto out = pattern_with_row_lengths(
      op, A.space, rows.slice.count, cols, A.entries(),
      [=](std::int64_t row) {
        if (cols == A.cols) return A.length(rows[row]);
        std::int64_t length = 0;
        for (std::int64_t k = A.offsets[rows[row]]; k < A.offsets[rows[row] + 1]; ++k)
          length += columns[A.columns[k]] >= 0;
        return length;
      },
      limit);
  serial::for_row_ranges(A.space, out.pattern.offsets.view(), rows.slice.count,
                         [&](std::int64_t begin, std::int64_t end) {
                           cols <= highest<std::int32_t>
                               ? serial::take_rows<std::int32_t>(A, rows, columns, out, begin, end)
                               : serial::take_rows<std::int64_t>(A, rows, columns, out, begin, end);
                         });
  return out;
}

}  // namespace weft::detail
