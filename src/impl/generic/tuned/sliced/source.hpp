// Maps the lanes of a sliced matrix to the entries of its CSR source.
#pragma once

#include <cstdint>

#include <weft/primitives/any_indices.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::sliced {

/// The entries of a CSR matrix that one lane takes.
struct Lane {
  std::int64_t first;
  int stride;
  int length;

  WEFT_HOST_DEVICE std::int64_t operator[](int step) const {
    return first + std::int64_t{step} * stride;
  }
};

/// The pattern of a CSR matrix, whatever its index types.
struct CsrSource {
  std::int64_t rows;
  AnyIndices offsets;
  AnyIndices columns;

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t row_length(std::int64_t row) const {
    return offsets[row + 1] - offsets[row];
  }

  [[nodiscard]] WEFT_HOST_DEVICE Lane lane(const Pattern& pattern, std::int64_t slice,
                                           int lane) const {
    const int length = pattern.length(slice, lane);
    if (length == 0) return {0, 0, 0};
    if (const std::int64_t leaf = slice - pattern.row_slices(); leaf >= 0) {
      return {pattern.leaves[leaf].first_entry + lane, lanes, length};
    }
    const int place = pattern.lane_rows[slice * lanes + lane].place;
    return {offsets[slice / window_slices * window_rows + place], 1, length};
  }
};

}  // namespace weft::detail::sliced
