#pragma once

#include <cstdint>

#include <weft/sparse/csr_matrix.hpp>
#include <weft/sparse/detail/patterns.hpp>
#include <weft/sparse/triplets.hpp>

namespace weft {

/// Repeats `csr_from_triplets`, with bitwise equal results, for values that change while the
/// indices stay the same. It is move-only, and keeps no reference to the indices.
template <ExecutionSpace Space, class Index = std::int32_t, class Offset = Index>
class Assembler {
 public:
  /// Sorts and groups the indices on their space, which allocates and waits. Throws StructureError
  /// for an index outside the shape, and DimensionError if the sizes disagree.
  template <VectorLike Rows, VectorLike Columns>
  Assembler(std::int64_t rows, std::int64_t cols, const Rows& row_indices,
            const Columns& column_indices)
      : groups_(detail::group_triplets<Index>(op, rows, cols, row_indices.space(), row_indices,
                                              column_indices)),
        fingerprint_(detail::PatternOps<Space>::fingerprint(op, groups_.pattern.view())) {
    detail::check_csr_shape(op, rows, cols, entries(), sizeof(Index), sizeof(Offset));
  }

  [[nodiscard]] Space space() const { return groups_.order.space(); }
  [[nodiscard]] std::int64_t rows() const { return groups_.pattern.rows; }
  [[nodiscard]] std::int64_t cols() const { return groups_.pattern.cols; }
  [[nodiscard]] std::int64_t entries() const { return groups_.pattern.columns.size(); }
  [[nodiscard]] std::int64_t triplets() const { return groups_.order.size(); }

  /// A new matrix from a value for each triplet.
  template <VectorLike Values>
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
  template <VectorLike Values, CsrLike Matrix>
  void assemble(const Values& values, Matrix&& A) const {
    const auto out = detail::output(A).values();
    detail::assert_same_type<detail::ValueOf<Values>, detail::ValueOf<Matrix>>();
    detail::check_same_device(op, "values", values.space(), "A", A.space());
    detail::check_same_device(op, "the assembler", space(), "A", A.space());
    detail::check_same_size(op, "values", values.size(), "each array of indices", triplets());
    detail::check_pattern_size(op, "A", A, groups_.pattern.view());
    detail::check_disjoint(op, "values", detail::footprint(values.view()), "A",
                           detail::footprint(out));
    detail::check_pattern(op, "A", out.space(), A, fingerprint_);
    detail::GroupSumOps<detail::ValueOf<Values>, Space>::sum(op, groups_, values.view(), out);
  }

 private:
  static constexpr const char* op = "Assembler";
  detail::Grouping<Space> groups_;
  std::uint64_t fingerprint_;
};

template <VectorLike Rows, VectorLike Columns>
Assembler(std::int64_t, std::int64_t, const Rows&, const Columns&)
    -> Assembler<typename Rows::space_type, typename Rows::value_type>;

}  // namespace weft
