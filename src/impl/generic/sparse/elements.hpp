// Assembly from elements. Their entries are triplets, whose indices exist only during the set-up.
#pragma once

#include <cstdint>

#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/triplets.hpp>
#include <weft/primitives/box.hpp>
#include <weft/sparse/detail/elements.hpp>

namespace weft::detail {

/// `what` names the `count` rows or columns that the table refers to.
template <class Space>
void check_table(const char* op, Space space, ElementTable table, std::int64_t count,
                 const char* what) {
  const std::int64_t size = table.shape[1], n = volume(table.shape);
  const std::int64_t bad = find_first(
      op, space, n, WEFT_LAMBDA(std::int64_t k) { return table(k / size, k % size) >= count; });
  if (bad == n) return;
  const std::int64_t element = bad / size, local = bad % size;
  fail<StructureError>(
      op, ": unknown ", local, " of element ", element, " is ",
      fetch(space, table.memory, element * table.strides[0] + local * table.strides[1]),
      ", but the matrix has ", count, " ", what, " (indices start at 0)");
}

/// Groups the entries of a box of elements, whose indices are `row(element, i)` and
/// `column(element, j)`.
template <class Space, class Column>
Grouping<Space> group_box(const char* op, Space space, std::int64_t rows, std::int64_t cols,
                          Indices<3> shape, ElementTable row, Column column) {
  const std::int64_t n = checked_volume(op, shape.at, 3);
  IndexArray<Space> row_indices(space, n, rows), column_indices(space, n, cols);
  const WritableIndices row_of = row_indices.out(), column_of = column_indices.out();
  Backend<Space>::for_each_in_box(
      op, space, shape, light_box_grain, WEFT_LAMBDA(Indices<3> at) {
        const std::int64_t k = (at[0] * shape[1] + at[1]) * shape[2] + at[2];
        row_of.set(k, max(row(at[0], at[1]), -1));
        column_of.set(k, max(column(at[0], at[2]), -1));
      });
  return GroupOps<Space>::group(op, {space, rows, cols, row_of, column_of});
}

template <class Space>
Grouping<Space> ElementPatternOps<Space>::group_matrices(const char* op, Space space,
                                                         std::int64_t rows, std::int64_t cols,
                                                         ElementTable row_table,
                                                         ElementTable column_table) {
  check_table(op, space, row_table, rows, "rows");
  check_table(op, space, column_table, cols, "columns");
  return group_box(op, space, rows, cols,
                   {row_table.shape[0], row_table.shape[1], column_table.shape[1]}, row_table,
                   column_table);
}

struct FirstColumn {
  WEFT_HOST_DEVICE std::int64_t operator()(std::int64_t /*element*/, std::int64_t /*local*/) const {
    return 0;
  }
};

template <class Space>
Grouping<Space> ElementPatternOps<Space>::group_vectors(const char* op, Space space,
                                                        std::int64_t rows, ElementTable table) {
  return group_box(op, space, rows, 1, {table.shape[0], table.shape[1], 1}, table, FirstColumn{});
}

/// An array's elements in row-major order, whatever its layout.
template <class T, int Rank>
struct RowMajorOrder {
  const T* data;
  Indices<Rank> shape;
  Indices<Rank> strides;

  WEFT_HOST_DEVICE T operator[](std::int64_t k) const {
    const Indices<Rank> at = volume(shape) >> 32 == 0 ? unflatten<std::uint32_t>(k, shape)
                                                      : unflatten<std::uint64_t>(k, shape);
    return data[offset_of(at, strides)];
  }
};

template <class T, class Space>
void ElementOps<T, Space>::sum_matrices(const char* op, const Grouping<Space>& groups,
                                        ArrayView<const T, 3, Space> matrices,
                                        VectorView<T, Space> sums) {
  if (matrices.strides() == packed_strides(op, matrices.shape(), Layout::row_major))
    return GroupSumOps<T, Space>::sum(op, groups, matrices.flat(), sums);
  const RowMajorOrder<T, 3> values{matrices.data(), matrices.shape(), matrices.strides()};
  sum_groups(op, groups.order.view(), groups.starts.view(), values, sums);
}

template <class T, class Space>
void ElementOps<T, Space>::sum_vectors(const char* op, const Grouping<Space>& groups,
                                       ArrayView<const T, 2, Space> vectors,
                                       VectorView<T, Space> b) {
  const RowMajorOrder<T, 2> values{vectors.data(), vectors.shape(), vectors.strides()};
  const AnyIndices order = groups.order.view(), starts = groups.starts.view();
  const AnyIndices offsets = groups.pattern.offsets.view();
  Backend<Space>::for_each(
      op, b.space(), b.size(), WEFT_LAMBDA(std::int64_t row) {
        b[row] = sum_in_order<T, Space>(starts[offsets[row]], starts[offsets[row + 1]],
                                        [&](std::int64_t i) { return values[order[i]]; });
      });
}

}  // namespace weft::detail
