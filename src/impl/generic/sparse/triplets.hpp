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
Grouping<Space> group_in(const char* op, const Triplets<Space>& triplets, bool in_order) {
  using Unsigned = std::make_unsigned_t<Index>;
  const Space space = triplets.space;
  const std::int64_t n = triplets.size(), rows = triplets.rows, cols = triplets.cols;
  const AnyIndices row_of = triplets.row_of, column_of = triplets.column_of;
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

/// Throws StructureError for the first triplet that lies past the shape.
template <class Space>
void check_triplets(const char* op, const Triplets<Space>& triplets) {
  const Space space = triplets.space;
  const std::int64_t n = triplets.size(), rows = triplets.rows, cols = triplets.cols;
  const AnyIndices row_of = triplets.row_of, column_of = triplets.column_of;
  const std::int64_t bad = find_first(
      op, space, n, WEFT_LAMBDA(std::int64_t k) {
        return row_of[k] >= 0 && column_of[k] >= 0 && (row_of[k] >= rows || column_of[k] >= cols);
      });
  if (bad < n) {
    fail<StructureError>(op, ": triplet ", bad, " is at (", fetch(space, row_of, bad), ", ",
                         fetch(space, column_of, bad), "), outside the ", rows, " x ", cols,
                         " matrix (indices start at 0)");
  }
}

template <class Space>
Grouping<Space> GenericSparseKernels<Space>::group(const char* op,
                                                   const Triplets<Space>& triplets) {
  check_triplets(op, triplets);
  const std::int64_t n = triplets.size();
  const AnyIndices row_of = triplets.row_of, column_of = triplets.column_of;
  const bool in_order =
      n == find_first(
               op, triplets.space, n, WEFT_LAMBDA(std::int64_t k) {
                 const std::int64_t last = max(k - 1, 0);
                 return row_of[k] < 0 || column_of[k] < 0 || row_of[k] < row_of[last] ||
                        (row_of[k] == row_of[last] && column_of[k] < column_of[last]);
               });
  return triplets.is_narrow() ? group_in<std::int32_t>(op, triplets, in_order)
                              : group_in<std::int64_t>(op, triplets, in_order);
}

template <class Space>
Grouping<Space> GroupOps<Space>::group(const char* op, const Triplets<Space>& triplets) {
  return SparseKernels<Space>::group(op, triplets);
}

/// sums[e] = the sum of values[order[i]], for `i` from `starts[e]` up to `starts[e + 1]`.
template <class Positions, class Values, class T, class Space>
void sum_groups(const char* op, Positions order, Positions starts, Values values,
                VectorView<T, Space> sums) {
  Backend<Space>::for_each(
      op, sums.space(), sums.size(), WEFT_LAMBDA(std::int64_t e) {
        sums[e] = sum_in_order<T, Space>(starts[e], starts[e + 1],
                                         [&](std::int64_t i) { return values[order[i]]; });
      });
}

template <class T, class Space>
void GroupSumOps<T, Space>::sum(const char* op, const Grouping<Space>& groups,
                                VectorView<const T, Space> values, VectorView<T, Space> sums) {
  const AnyIndices order = groups.order.view(), starts = groups.starts.view();
  const auto sum_as = [&]<class Index>(Index /*width*/) {
    sum_groups(op, static_cast<const Index*>(order.data), static_cast<const Index*>(starts.data),
               values, sums);
  };
  order.element_bytes == 4 ? sum_as(std::int32_t{}) : sum_as(std::int64_t{});
}

template <class Space>
template <class T>
OwnedCsr<T, Space> GenericSparseKernels<Space>::assemble(const char* op,
                                                         const Triplets<Space>& triplets,
                                                         VectorView<const T, Space> values) {
  auto groups = GroupOps<Space>::group(op, triplets);
  Vector<T, Space> sums(triplets.space, groups.pattern.columns.size(), uninitialized);
  GroupSumOps<T, Space>::sum(op, groups, values, sums);
  return {std::move(groups.pattern), std::move(sums)};
}

template <class T, class Space>
OwnedCsr<T, Space> GroupSumOps<T, Space>::assemble(const char* op, const Triplets<Space>& triplets,
                                                   VectorView<const T, Space> values) {
  return SparseKernels<Space>::assemble(op, triplets, values);
}

}  // namespace weft::detail
