// The products of a sliced matrix on a portable space, with a thread to each lane.
#pragma once

#include <cstdint>

#include <weft/impl/generic/sparse/row_updates.hpp>
#include <weft/impl/portable/primitives/backend.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::portable {

/// Sums one lane. A short row's sum goes to `store`, and that of a leaf's lane to `leaf_lanes`.
template <class T, class V, class Stored, class X, class Store>
struct SumLane {
  sliced::Matrix<Stored> A;
  X x;
  Store store;
  V* leaf_lanes;

  WEFT_HOST_DEVICE void operator()(std::int64_t i) const {
    const sliced::Pattern& pattern = A.pattern;
    const std::int64_t slice = i / lanes;
    const auto lane = static_cast<int>(i % lanes);
    const sliced::Header header = pattern.headers[slice];
    V sum{};
    walk_lane(pattern, header, slice, lane, [&](int /*step*/, int code, int value) {
      sum =
          add(sum, mul(T(A.values[header.values + value]), x[pattern.column(header, lane, code)]));
    });
    if (slice >= pattern.row_slices()) {
      leaf_lanes[pattern.leaves[slice - pattern.row_slices()].slot * lanes + lane] = sum;
    } else if (const sliced::LaneRow lane_row = pattern.lane_rows[i];
               lane_row.length() != sliced::LaneRow::vacant) {
      store(i - i % sliced::window_rows + lane_row.place, sum);
    }
  }
};

template <class V, class Store>
struct JoinLongRow {
  sliced::Pattern pattern;
  const V* leaf_sums;
  Store store;

  WEFT_HOST_DEVICE void operator()(std::int64_t i) const {
    const std::int64_t first = pattern.first_slots[i];
    store(pattern.long_rows[i], tree<max_tree_depth>(pattern.first_slots[i + 1] - first, Sum<V>{},
                                                     ReadFrom{leaf_sums + first}));
  }
};

/// Calls `store(row, sum)` for each row of A x.
template <class T, class V, class Space, class Stored, class X, class Store>
void sum_rows(const char* op, Space space, const sliced::Matrix<Stored>& A, const X& x,
              const Store& store) {
  const sliced::Pattern& pattern = A.pattern;
  const std::int64_t leaves = pattern.leaf_count;
  const Scratch<V, Space> scratch(op, space, leaves * (lanes + 1));
  V* leaf_lanes = scratch.data();
  V* leaf_sums = leaf_lanes + leaves * lanes;
  Backend<Space>::for_each(op, space, pattern.slices() * lanes,
                           SumLane<T, V, Stored, X, Store>{A, x, store, leaf_lanes});
  Backend<Space>::template map<V>(
      op, space, leaves, Subtree<Sum<V>>{{}, leaf_lanes, leaves * lanes}, WriteTo{leaf_sums});
  Backend<Space>::for_each(op, space, pattern.long_count,
                           JoinLongRow<V, Store>{pattern, leaf_sums, store});
}

}  // namespace weft::detail::portable
