#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include <weft/sparse/csr_matrix.hpp>
#include <weft/sparse/detail/elements.hpp>
#include <weft/sparse/detail/studied_pattern.hpp>
#include <weft/sparse/triplets.hpp>

namespace weft {

namespace detail {

/// The values of a matrix: one for each triplet, or a matrix for each element.
template <class V>
concept AssemblyValues = VectorLike<V> || (ArrayLike<V> && ViewOf<V>::rank == 3);

}  // namespace detail

/// Repeats `csr_from_triplets`, with bitwise equal results, for values that change while the
/// indices stay the same. The indices are triplets, or a table of each element's unknowns. A
/// negative one is skipped. It is move-only, and keeps no reference to the indices.
template <ExecutionSpace Space, class Index = std::int32_t, class Offset = Index>
class Assembler {
 public:
  /// Sorts and groups the indices on their space, which allocates and waits. Throws StructureError
  /// for an index outside the shape, and DimensionError if the sizes disagree.
  template <VectorLike Rows, VectorLike Columns>
  Assembler(std::int64_t rows, std::int64_t cols, const Rows& row_indices,
            const Columns& column_indices)
      : Assembler(detail::GroupOps<Space>::group(
            op, detail::triplets_of<Index>(op, rows, cols, row_indices.space(), row_indices,
                                           column_indices))) {}

  /// The same for elements. Entry (i, j) of element e's matrix is a triplet at (`row_table(e, i)`,
  /// `column_table(e, j)`). The triplets' order is by e, then i, then j.
  template <DenseMatrixLike Rows, DenseMatrixLike Columns>
  Assembler(std::int64_t rows, std::int64_t cols, const Rows& row_table,
            const Columns& column_table)
      : Assembler(group_matrices(rows, cols, row_table, column_table)) {
    const detail::ElementTable table(row_table);
    elements_.emplace(
        Elements{{table.shape[0], table.shape[1], column_table.view().cols()},
                 detail::ElementPatternOps<Space>::group_vectors(op, space(), rows, table)});
  }

  /// For a square matrix, with one table of each element's unknowns.
  template <DenseMatrixLike Table>
  Assembler(std::int64_t unknowns, const Table& table)
      : Assembler(unknowns, unknowns, table, table) {}

  [[nodiscard]] Space space() const { return groups_.order.space(); }
  [[nodiscard]] std::int64_t rows() const { return groups_.pattern.rows; }
  [[nodiscard]] std::int64_t cols() const { return groups_.pattern.cols; }
  [[nodiscard]] std::int64_t entries() const { return groups_.pattern.columns.size(); }
  [[nodiscard]] std::int64_t triplets() const { return groups_.order.size(); }

  /// A new matrix. An assembler of triplets takes a vector with a value for each. One of elements
  /// takes an array of any layout, whose (e, i, j) is entry (i, j) of element e's matrix. It
  /// allocates, and throws as the next form does.
  template <detail::AssemblyValues Values>
  [[nodiscard]] auto assemble(const Values& values) const {
    auto A = detail::matrix_with_pattern<CsrMatrix<detail::ValueOf<Values>, Space, Index, Offset>>(
        op, groups_.pattern);
    assemble(values, A);
    return A;
  }

  /// Overwrites the values of `A`, which must have the pattern that `assemble(values)` returns.
  /// Queued on A's space; it neither allocates nor waits. Throws DimensionError if a size
  /// disagrees, and StructureError for another pattern. On a device, the next call that waits
  /// throws that StructureError, and A's values are lost.
  template <detail::AssemblyValues Values, CsrLike Matrix>
  void assemble(const Values& values, Matrix&& A) const {
    using T = detail::ValueOf<Values>;
    const auto out = detail::output(A).values();
    if constexpr (VectorLike<Values>) {
      if (elements_) {  // a vector wouldn't say in which layout it lists them
        detail::fail<ArgumentError>(op, ": this assembler was made from elements, so the values ",
                                    "must be an array of rank 3, with a matrix for each element");
      }
      detail::check_same_size(op, "values", values.size(), "each array of indices", triplets());
    } else {
      check_element_shape("matrices", values.view());
    }
    detail::check_pattern_size(op, "A", A, groups_.pattern.view());
    check_operands(values.view(), "A", out);
    detail::check_pattern(op, "A", out.space(), A, fingerprint_);
    if constexpr (VectorLike<Values>) {
      detail::GroupSumOps<T, Space>::sum(op, groups_, values.view(), out);
    } else {
      detail::ElementOps<T, Space>::sum_matrices(op, groups_, values.view(), out);
    }
  }

  /// A new right-hand side, from an array whose row e is element e's vector. It allocates.
  template <DenseMatrixLike Vectors>
  [[nodiscard]] Vector<detail::ValueOf<Vectors>, Space> assemble_vector(
      const Vectors& vectors) const {
    Vector<detail::ValueOf<Vectors>, Space> b(space(), rows(), uninitialized);
    assemble_vector(vectors, b);
    return b;
  }

  /// Overwrites `b`, with 0 for an unknown that no element has. Queued on b's space; it neither
  /// allocates nor waits. Throws DimensionError if a size disagrees.
  template <DenseMatrixLike Vectors, VectorLike B>
  void assemble_vector(const Vectors& vectors, B&& b) const {
    const auto out = detail::output(b);
    const Elements& elements = check_element_shape("vectors", vectors.view());
    detail::check_same_size(op, "b", out.size(), "a column of the matrix", rows());
    check_operands(vectors.view(), "b", out);
    detail::ElementOps<detail::ValueOf<Vectors>, Space>::sum_vectors(op, elements.vector_groups,
                                                                     vectors.view(), out);
  }

 private:
  static constexpr const char* op = "Assembler";

  struct Elements {
    Indices<3> shape;  // of the array of their matrices
    detail::Grouping<Space> vector_groups;
  };

  explicit Assembler(detail::Grouping<Space> groups)
      : groups_(std::move(groups)),
        fingerprint_(detail::PatternOps<Space>::fingerprint(op, groups_.pattern.view())) {
    detail::check_csr_shape(op, rows(), cols(), entries(), sizeof(Index), sizeof(Offset));
  }

  template <class Rows, class Columns>
  static detail::Grouping<Space> group_matrices(std::int64_t rows, std::int64_t cols,
                                                const Rows& row_table,
                                                const Columns& column_table) {
    const detail::ElementTable row_of(row_table), column_of(column_table);
    detail::check_same_device(op, "row_table", row_table.space(), "column_table",
                              column_table.space());
    detail::check_csr_shape(op, rows, cols, 0, sizeof(Index), sizeof(Offset));
    if (row_of.shape[0] != column_of.shape[0]) {
      detail::fail<DimensionError>(op, ": the tables of rows and columns have ", row_of.shape[0],
                                   " and ", column_of.shape[0], " elements");
    }
    return detail::ElementPatternOps<Space>::group_matrices(op, row_table.space(), rows, cols,
                                                            row_of, column_of);
  }

  template <class View>
  const Elements& check_element_shape(const char* what, View values) const {
    if (!elements_) {
      detail::fail<ArgumentError>(op, ": element ", what, " need a table of elements, but this ",
                                  "assembler was made from triplets");
    }
    constexpr const char* axes[] = {"elements", "rows in an element", "columns in an element"};
    for (int axis = 0; axis < View::rank; ++axis) {
      if (values.extent(axis) == elements_->shape[axis]) continue;
      detail::fail<DimensionError>(op, ": axis ", axis, " of the element ", what, " has extent ",
                                   values.extent(axis), ", but there are ", elements_->shape[axis],
                                   " ", axes[axis]);
    }
    return *elements_;
  }

  template <class In, class Out>
  void check_operands(In values, const char* name, Out out) const {
    using detail::region_of;
    detail::assert_value_type<detail::ValueOf<In>, detail::ValueOf<Out>>();
    detail::check_same_device(op, "values", values.space(), name, out.space());
    detail::check_same_device(op, "the assembler", space(), name, out.space());
    detail::check_disjoint(op, "values", region_of(values), name, region_of(out));
  }

  detail::Grouping<Space> groups_;
  std::uint64_t fingerprint_;
  std::optional<Elements> elements_;
};

template <class Rows, class Columns>
Assembler(std::int64_t, std::int64_t, const Rows&, const Columns&)
    -> Assembler<typename Rows::space_type, typename Rows::value_type>;
template <DenseMatrixLike Table>
Assembler(std::int64_t, const Table&)
    -> Assembler<typename Table::space_type, typename Table::value_type>;

}  // namespace weft
