// The compiled side of assembly from elements.
#pragma once

#include <cstdint>

#include <weft/dense/array_view.hpp>
#include <weft/sparse/detail/patterns.hpp>

namespace weft::detail {

/// A table of each element's unknowns, with its index type known at run time.
struct ElementTable {
  template <DenseMatrixLike Table>
  explicit ElementTable(const Table& table)
      : memory(footprint(table.view().data(), 0)),
        shape(table.view().shape()),
        strides(table.view().strides()) {
    static_assert(IndexType<ValueOf<Table>>, "weft: indices and offsets are int32_t or int64_t");
  }

  AnyIndices memory;
  Indices<2> shape;
  Indices<2> strides;

  WEFT_HOST_DEVICE std::int64_t operator()(std::int64_t element, std::int64_t local) const {
    return memory[element * strides[0] + local * strides[1]];
  }
};

template <class Space>
struct ElementPatternOps {
  /// Groups the entries of the element matrices, which are numbered in row-major order. Throws
  /// StructureError for an unknown past the shape.
  static Grouping<Space> group_matrices(const char* op, Space space, std::int64_t rows,
                                        std::int64_t cols, ElementTable row_table,
                                        ElementTable column_table);
  /// The same for the element vectors, as a matrix of one column.
  static Grouping<Space> group_vectors(const char* op, Space space, std::int64_t rows,
                                       ElementTable table);
};

/// Both add in the order of the elements, and neither allocates nor waits.
template <class T, class Space>
struct ElementOps {
  static void sum_matrices(const char* op, const Grouping<Space>& groups,
                           ArrayView<const T, 3, Space> matrices, VectorView<T, Space> sums);
  static void sum_vectors(const char* op, const Grouping<Space>& groups,
                          ArrayView<const T, 2, Space> vectors, VectorView<T, Space> b);
};

}  // namespace weft::detail
