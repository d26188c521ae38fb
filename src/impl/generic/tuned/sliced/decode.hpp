// Converts a sliced matrix back to the CSR that it was built from.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/tuned/sliced/source.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/primitives/index_primitives.hpp>
#include <weft/sparse/csr_matrix.hpp>

namespace weft::detail::sliced {

template <class Space>
Vector<std::int64_t, Space> decode_offsets(const char* op, Space space, const Pattern& pattern) {
  Vector<std::int64_t, Space> offsets(space, pattern.rows + 1);
  std::int64_t* lengths = offsets.data();
  Backend<Space>::for_each(
      op, space, pattern.windows * window_rows, WEFT_LAMBDA(std::int64_t i) {
        const LaneRow lane_row = pattern.lane_rows[i];
        if (lane_row.length() > 0)
          lengths[i - i % window_rows + lane_row.place] = lane_row.length();
      });
  Backend<Space>::for_each(
      op, space, pattern.leaf_count, WEFT_LAMBDA(std::int64_t leaf) {
        const std::int64_t slot = pattern.leaves[leaf].slot;
        const std::int64_t i = pattern.long_row_of(slot);
        if (slot + 1 < pattern.first_slots[i + 1]) return;
        const Header& last = pattern.headers[pattern.row_slices() + leaf];
        lengths[pattern.long_rows[i]] = (slot - pattern.first_slots[i]) * leaf_size +
                                        std::int64_t{last.steps - 1} * lanes + last.last_lanes;
      });
  auto* counts = reinterpret_cast<std::uint64_t*>(lengths);
  PrefixSum<Space, std::uint64_t>::exclusive(space, pattern.rows + 1, counts, counts);
  return offsets;
}

template <class T, class Stored, class Space>
CsrMatrix<T, Space, std::int32_t, std::int64_t> decode(const char* op, Space space,
                                                       const Matrix<Stored>& A, std::int64_t cols,
                                                       std::int64_t entries) {
  const Pattern& pattern = A.pattern;
  auto offsets = decode_offsets(op, space, pattern);
  Vector<std::int32_t, Space> column_storage(space, entries, uninitialized);
  Vector<T, Space> value_storage(space, entries, uninitialized);
  std::int32_t* columns = column_storage.data();
  T* values = value_storage.data();
  const CsrSource target{pattern.rows, footprint(offsets.view()), {}};
  Backend<Space>::for_each(
      op, space, pattern.slices() * lanes, WEFT_LAMBDA(std::int64_t i) {
        const std::int64_t slice = i / lanes;
        const auto lane = static_cast<int>(i % lanes);
        const Header header = A.pattern.headers[slice];
        const Lane out = target.lane(A.pattern, slice, lane);
        walk_lane(A.pattern, header, slice, lane, [&](int step, int code, int value) {
          columns[out[step]] = static_cast<std::int32_t>(A.pattern.column(header, lane, code));
          values[out[step]] = A.values[header.values + value];
        });
      });
  return {Unchecked{}, cols, std::move(offsets), std::move(column_storage),
          std::move(value_storage)};
}

}  // namespace weft::detail::sliced
