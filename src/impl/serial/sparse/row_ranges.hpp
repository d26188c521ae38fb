#pragma once

#include <cstdint>

#include <weft/detail/search.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail::serial {

/// Calls `body(begin, end)` for ranges of rows, which have equal shares of rows plus entries.
template <class Space, class Offsets, class Body>
void for_row_ranges(Space space, const Offsets& offsets, std::int64_t rows, const Body& body) {
  const auto row_at = [&](std::int64_t work) {
    return partition_point(rows, [&](std::int64_t row) { return offsets[row] + row >= work; });
  };
  Backend<Space>::for_ranges(
      space, offsets[rows] + rows, 8192,
      [&](std::int64_t begin, std::int64_t end) { body(row_at(begin), row_at(end)); });
}

}  // namespace weft::detail::serial
