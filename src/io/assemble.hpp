// From a file's entries to CSR, by a counting sort on the rows. Unlike csr_from_triplets, it
// mirrors a triangle on the way, and needs no memory beside the entries and the result.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include <weft/sparse/csr_matrix.hpp>

#include "fault.hpp"
#include "header.hpp"
#include "parallel.hpp"

namespace weft::detail::io {

/// The entries as a file lists them.
template <class T, class Index>
struct ListedEntries {
  Vector<Index, Serial> rows;
  Vector<Index, Serial> columns;
  Vector<T, Serial> values;
  std::int64_t off_diagonal = 0;
  bool is_by_row = true;  ///< No entry's row is less than the one before.

  explicit ListedEntries(std::int64_t count)
      : rows({}, count, uninitialized),
        columns({}, count, uninitialized),
        values({}, count, uninitialized) {}
};

/// The entry across the diagonal from `value`.
template <class T>
T mirrored(T value, Header::Symmetry symmetry) {
  if constexpr (ComplexValue<T>) {
    if (symmetry == Header::Symmetry::hermitian) return conj(value);
  }
  return symmetry == Header::Symmetry::skew_symmetric ? -value : value;
}

template <class T>
T add_duplicate(T sum, T value, std::int64_t row, std::int64_t column) {
  if constexpr (ComplexValue<T>) {
    return {add_duplicate(sum.real(), value.real(), row, column),
            add_duplicate(sum.imag(), value.imag(), row, column)};
  } else {
    if (std::isfinite(sum) && std::isfinite(value) && !std::isfinite(sum + value)) {
      fail<Fault>("the sum of the entries at row ", row + 1, ", column ", column + 1, " overflows");
    }
    return sum + value;
  }
}

/// Sorts rows by column, and sums their duplicates in order.
template <class T, class Index>
class RowSorter {
 public:
  /// Marks the slots at the end of a row that summing its duplicates has freed.
  static constexpr Index vacant = -1;

  /// Returns the number of duplicates.
  std::int64_t sort(std::int64_t row, Index* columns, T* values, std::int64_t size) {
    if (std::adjacent_find(columns, columns + size, std::greater_equal{}) == columns + size) {
      return 0;
    }
    originals_.assign(values, values + size);
    order_.resize(originals_.size());
    for (std::size_t k = 0; k < order_.size(); ++k) order_[k] = {columns[k], k};
    std::ranges::sort(order_);

    std::int64_t kept = 0;
    for (const auto& [column, k] : order_) {
      if (kept > 0 && columns[kept - 1] == column) {
        values[kept - 1] = add_duplicate(values[kept - 1], originals_[k], row, column);
      } else {
        columns[kept] = static_cast<Index>(column);
        values[kept++] = originals_[k];
      }
    }
    std::fill(columns + kept, columns + size, vacant);
    return size - kept;
  }

 private:
  std::vector<std::pair<std::int64_t, std::size_t>> order_;
  std::vector<T> originals_;
};

template <class T, class Index, class Offset>
class Assembly {
 public:
  /// `entries` counts the mirrored ones too. In a message, the rows count from `first_row`.
  static CsrMatrix<T, Serial, Index, Offset> run(const Header& header,
                                                 ListedEntries<T, Index> listed,
                                                 std::int64_t entries, std::int64_t first_row = 0) {
    Assembly assembly(header, entries);
    if (listed.is_by_row && entries == listed.rows.size()) {
      assembly.adopt(std::move(listed));
    } else {
      assembly.scatter(std::move(listed), entries);
    }
    if (const std::int64_t duplicates = assembly.sort_rows(first_row))
      assembly.close_gaps(duplicates);
    return {Unchecked{}, header.cols, std::move(assembly.offsets_), std::move(assembly.columns_),
            std::move(assembly.values_)};
  }

 private:
  Assembly(const Header& header, std::int64_t entries)
      : rows_(header.rows),
        symmetry_(header.symmetry),
        row_grain_(std::max<std::int64_t>(rows_ / ((entries >> 15) + 1), 1)),
        offsets_({}, rows_ + 1) {}

  /// Entries that come by row are in their places already.
  void adopt(ListedEntries<T, Index> listed) {
    const Index* const first = listed.rows.data();
    const Index* const last = first + listed.rows.size();
    for_ranges(rows_, row_grain_, [&](std::int64_t begin, std::int64_t end) {
      const Index* at = std::lower_bound(first, last, begin);
      for (std::int64_t row = begin; row < end; ++row) {
        while (at != last && *at == row) ++at;
        offsets_[row + 1] = static_cast<Offset>(at - first);
      }
    });
    columns_ = std::move(listed.columns);
    values_ = std::move(listed.values);
  }

  /// Each thread owns some rows and picks theirs from all the entries, which keeps the file's order
  /// within a row, and needs neither atomics nor a histogram for each thread.
  template <class Visit>
  void for_each_entry(const ListedEntries<T, Index>& listed, Visit visit) const {
    const bool has_mirror = symmetry_ != Header::Symmetry::general;
    const Index* rows = listed.rows.data();
    const Index* columns = listed.columns.data();
    const std::int64_t count = listed.rows.size();
    for_ranges(rows_, row_grain_, [=](std::int64_t begin, std::int64_t end) {
      const auto owns = [=](Index row) { return row >= begin && row < end; };
      for (std::int64_t k = 0; k < count; ++k) {
        if (owns(rows[k])) visit(rows[k], columns[k], k, false);
        if (has_mirror && owns(columns[k]) && columns[k] != rows[k]) {
          visit(columns[k], rows[k], k, true);
        }
      }
    });
  }

  void scatter(ListedEntries<T, Index> listed, std::int64_t entries) {
    columns_ = Vector<Index, Serial>({}, entries, uninitialized);
    values_ = Vector<T, Serial>({}, entries, uninitialized);
    // next[row] holds the row's length, then its start, and once it is filled its end.
    Offset* const next = offsets_.data() + 1;
    for_each_entry(listed, [next](Index row, Index, std::int64_t, bool) { ++next[row]; });
    std::exclusive_scan(next, next + rows_, next, Offset{0});
    for_each_entry(listed, [&, next](Index row, Index column, std::int64_t k, bool is_mirror) {
      const Offset place = next[row]++;
      columns_[place] = column;
      values_[place] = is_mirror ? mirrored(listed.values[k], symmetry_) : listed.values[k];
    });
  }

  std::int64_t sort_rows(std::int64_t first_row) {
    std::atomic<std::int64_t> duplicates = 0;
    for_ranges(rows_, row_grain_, [&](std::int64_t begin, std::int64_t end) {
      RowSorter<T, Index> sorter;
      std::int64_t found = 0;
      for (std::int64_t row = begin; row < end; ++row) {
        const Offset first = offsets_[row];
        found += sorter.sort(first_row + row, columns_.data() + first, values_.data() + first,
                             offsets_[row + 1] - first);
      }
      duplicates += found;
    });
    return duplicates;
  }

  void close_gaps(std::int64_t duplicates) {
    Vector<Index, Serial> columns({}, columns_.size() - duplicates, uninitialized);
    Vector<T, Serial> values({}, columns.size(), uninitialized);
    Offset from = 0;
    Offset to = 0;
    for (std::int64_t row = 0; row < rows_; ++row) {
      for (; from < offsets_[row + 1]; ++from) {
        if (columns_[from] == RowSorter<T, Index>::vacant) continue;
        columns[to] = columns_[from];
        values[to++] = values_[from];
      }
      offsets_[row + 1] = to;
    }
    columns_ = std::move(columns);
    values_ = std::move(values);
  }

  std::int64_t rows_;
  Header::Symmetry symmetry_;
  std::int64_t row_grain_;  // fewer than some 2^15 entries aren't worth starting a thread
  Vector<Offset, Serial> offsets_;
  Vector<Index, Serial> columns_;
  Vector<T, Serial> values_;
};

}  // namespace weft::detail::io
