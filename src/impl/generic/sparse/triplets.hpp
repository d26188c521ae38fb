// Sorts triplets into a CSR pattern, and adds up their duplicates.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/dense/runs.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/impl/generic/sparse/sum_in_order.hpp>
#include <weft/primitives/index_primitives.hpp>
#include <weft/sparse/detail/patterns.hpp>

namespace weft::detail {

/// `GroupOps::group` with an `Index` that is wide enough for the shape and for the number of
/// triplets. `in_order` says that they are sorted already.
template <class Index, class Space>
Grouping<Space> group_in(const char* op, Space space, std::int64_t rows, std::int64_t cols,
                         AnyIndices row_of, AnyIndices column_of, bool in_order) {
  using Unsigned = std::make_unsigned_t<Index>;
  const std::int64_t n = row_of.size;
  Vector<Index, Space> sorted(space, n, uninitialized), keys(space, n, uninitialized);
  const Index* order = sorted.data();
  const auto sort_keys_up_to = [&](std::int64_t most) {
    RadixSort<Space, Unsigned, Unsigned>::sort(
        space, n, reinterpret_cast<Unsigned*>(keys.data()),
        reinterpret_cast<Unsigned*>(sorted.data()),
        static_cast<int>(std::bit_width(static_cast<Unsigned>(most))));
  };

  // Two stable sorts, by column and then by row, so that no key is wider than an index. Skipped
  // triplets go to a row past the last.
  iota(sorted);
  if (!in_order) {
    copy_indices(op, space, column_of, {footprint(keys.view())});
    sort_keys_up_to(cols);
  }
  assign(
      op, keys.view(), WEFT_LAMBDA(std::int64_t i) {
        const std::int64_t row = row_of[order[i]];
        return static_cast<Index>(row < 0 || column_of[order[i]] < 0 ? rows : row);
      });
  if (!in_order) sort_keys_up_to(rows);

  const Index* row_at = keys.data();
  IndexArray<Space> bounds(space, rows + 1, n);
  offsets_of_sorted(op, space, row_at, n, bounds.out());
  auto runs = find_runs<Index>(
      op, space, fetch(space, bounds.view(), rows), WEFT_LAMBDA(std::int64_t i) {
        return row_at[i] != row_at[i - 1] || column_of[order[i]] != column_of[order[i - 1]];
      });

  const Index* starts = runs.data();
  const AnyIndices first_triplets = bounds.view();
  const std::int64_t entries = runs.size() - 1;
  OwnedPattern<Space> pattern(space, rows, cols, entries);
  assign_indices(
      op, space, pattern.columns.out(),
      WEFT_LAMBDA(std::int64_t e) { return column_of[order[starts[e]]]; });
  assign_indices(
      op, space, pattern.offsets.out(), WEFT_LAMBDA(std::int64_t row) {
        return lower_bound(starts, 0, entries, first_triplets[row]);
      });
  space.fence();
  return {std::move(pattern), std::move(sorted), std::move(runs)};
}

template <class Space>
Grouping<Space> GroupOps<Space>::group(const char* op, Space space, std::int64_t rows,
                                       std::int64_t cols, AnyIndices row_of, AnyIndices column_of) {
  const std::int64_t n = row_of.size;
  const std::int64_t bad = find_first(
      op, space, n, WEFT_LAMBDA(std::int64_t k) {
        return row_of[k] >= 0 && column_of[k] >= 0 && (row_of[k] >= rows || column_of[k] >= cols);
      });
  if (bad < n) {
    fail<StructureError>(op, ": triplet ", bad, " is at (", fetch(space, row_of, bad), ", ",
                         fetch(space, column_of, bad), "), outside the ", rows, " x ", cols,
                         " matrix (indices start at 0)");
  }
  const bool in_order =
      n == find_first(
               op, space, n, WEFT_LAMBDA(std::int64_t k) {
                 const std::int64_t last = max(k - 1, 0);
                 return row_of[k] < 0 || column_of[k] < 0 || row_of[k] < row_of[last] ||
                        (row_of[k] == row_of[last] && column_of[k] < column_of[last]);
               });
  return max(max(rows, cols), n) <= highest<std::int32_t>
             ? group_in<std::int32_t>(op, space, rows, cols, row_of, column_of, in_order)
             : group_in<std::int64_t>(op, space, rows, cols, row_of, column_of, in_order);
}

template <class Index, class T, class Space>
void sum_groups_in(const char* op, const Grouping<Space>& groups, VectorView<const T, Space> values,
                   VectorView<T, Space> sums) {
  const auto* order = static_cast<const Index*>(groups.order.view().data);
  const auto* starts = static_cast<const Index*>(groups.starts.view().data);
  Backend<Space>::for_each(
      op, sums.space(), sums.size(), WEFT_LAMBDA(std::int64_t e) {
        sums[e] = sum_in_order<T, Space>(starts[e], starts[e + 1],
                                         [&](std::int64_t i) { return values[order[i]]; });
      });
}

template <class T, class Space>
void GroupSumOps<T, Space>::sum(const char* op, const Grouping<Space>& groups,
                                VectorView<const T, Space> values, VectorView<T, Space> sums) {
  groups.order.view().element_bytes == 4 ? sum_groups_in<std::int32_t>(op, groups, values, sums)
                                         : sum_groups_in<std::int64_t>(op, groups, values, sums);
}

}  // namespace weft::detail
