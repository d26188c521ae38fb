// Splits a rank's rows into the interior, which needs no other rank's elements, and the boundary.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <weft/dense/vector.hpp>
#include <weft/mpi/partition.hpp>

namespace weft::detail::mpi {

struct Split {
  using Indices = std::vector<std::int32_t>;

  Indices offsets;           // of all the rows
  Indices columns;           // local; every column of another rank is one past this rank's last
  Indices interior_lengths;  // 0 for a boundary row
  Indices boundary_rows;
  Indices boundary_offsets{0};
  Indices boundary_columns;          // as places in `needed`
  Indices boundary_origins;          // where each boundary entry is among all the entries
  std::vector<std::int64_t> needed;  // global columns, in the order in which a halo arrives
};

template <class Offset, class Index>
Split split_rows(const char* op, const Partition& range, const Vector<Offset, Serial>& offsets,
                 const Vector<Index, Serial>& columns) {
  if (columns.size() > std::numeric_limits<std::int32_t>::max()) {
    fail<LimitError>(op, ": this rank has ", columns.size(),
                     " entries, but local indices have 32 bits; use more ranks");
  }
  const auto narrow = [](auto value) { return static_cast<std::int32_t>(value); };
  const std::int64_t first = range.first(), count = range.local_size();
  const auto is_own = [=](std::int64_t column) {
    return column >= first && column - first < count;
  };

  Split split;
  split.offsets.reserve(static_cast<std::size_t>(offsets.size()));
  split.columns.reserve(static_cast<std::size_t>(columns.size()));
  for (const Offset offset : offsets) split.offsets.push_back(narrow(offset));
  for (const Index column : columns)
    split.columns.push_back(narrow(is_own(column) ? column - first : count));
  for (std::int64_t row = 0; row + 1 < offsets.size(); ++row) {
    const Offset begin = offsets[row], end = offsets[row + 1];
    const bool is_interior = std::all_of(columns.data() + begin, columns.data() + end, is_own);
    split.interior_lengths.push_back(is_interior ? narrow(end - begin) : 0);
    if (is_interior) continue;
    for (Offset k = begin; k < end; ++k) split.boundary_origins.push_back(narrow(k));
    split.boundary_rows.push_back(narrow(row));
    split.boundary_offsets.push_back(narrow(split.boundary_origins.size()));
  }

  const auto turn = [=](std::int64_t column) { return std::pair(is_own(column), column); };
  for (const std::int32_t k : split.boundary_origins) split.needed.push_back(columns[k]);
  std::ranges::sort(split.needed, {}, turn);
  split.needed.erase(std::unique(split.needed.begin(), split.needed.end()), split.needed.end());
  for (const std::int32_t k : split.boundary_origins) {
    const auto place = std::ranges::lower_bound(split.needed, turn(columns[k]), {}, turn);
    split.boundary_columns.push_back(narrow(place - split.needed.begin()));
  }
  return split;
}

}  // namespace weft::detail::mpi
