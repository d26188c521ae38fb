#pragma once

#include <cstdint>

#include <weft/dense/vector.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::sliced {

/// Owns what a `Pattern` points to.
template <class Space>
struct PatternStorage {
  PatternStorage(Space space, std::int64_t row_count)
      : rows(row_count),
        headers(space),
        lane_rows(space),
        codes(space),
        leaves(space),
        long_rows(space),
        first_slots(space),
        long_rows_before(space) {}

  std::int64_t rows;
  Vector<Header, Space> headers;
  Vector<LaneRow, Space> lane_rows;
  Vector<std::uint16_t, Space> codes;
  Vector<Leaf, Space> leaves;
  Vector<std::int64_t, Space> long_rows;
  Vector<std::int64_t, Space> first_slots;
  Vector<std::int64_t, Space> long_rows_before;

  [[nodiscard]] Space space() const { return headers.space(); }
  [[nodiscard]] Pattern view() const {
    return {rows,
            div_up(rows, window_rows),
            leaves.size(),
            long_rows.size(),
            headers.data(),
            lane_rows.data(),
            codes.data(),
            leaves.data(),
            long_rows.data(),
            first_slots.data(),
            long_rows_before.data()};
  }
  [[nodiscard]] std::int64_t bytes() const {
    const auto bytes_of = [](const auto&... arrays) {
      return ((arrays.size() * std::int64_t{sizeof(*arrays.data())}) + ...);
    };
    return bytes_of(headers, lane_rows, codes, leaves, long_rows, first_slots, long_rows_before);
  }
};

}  // namespace weft::detail::sliced
