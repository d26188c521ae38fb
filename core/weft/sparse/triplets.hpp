#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/dense/detail/index_checks.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/sparse/csr_matrix.hpp>
#include <weft/sparse/detail/patterns.hpp>

namespace weft {

namespace detail {

template <class Index, class Rows, class Columns>
Triplets<SpaceOf<Rows>> triplets_of(const char* op, std::int64_t rows, std::int64_t cols,
                                    SpaceOf<Rows> space, const Rows& row_indices,
                                    const Columns& column_indices) {
  assert_same_type<ValueOf<Rows>, ValueOf<Columns>>();
  check_same_size(op, "row_indices", row_indices.size(), "column_indices", column_indices.size());
  check_csr_shape(op, rows, cols, 0, sizeof(Index), sizeof(std::int64_t));
  return {space, rows, cols, any_indices(op, "row_indices", row_indices, space),
          any_indices(op, "column_indices", column_indices, space)};
}

}  // namespace detail

/// The `rows` x `cols` matrix with `values[k]` at (`row_indices[k]`, `column_indices[k]`), built on
/// the space of `values`. Triplets may come in any order. Duplicates are summed in input order,
/// zeros are kept, and a triplet with a negative index is skipped, as in PETSc. Rows come out
/// sorted. `Index` is the indices' type unless given. Allocates and waits. Throws StructureError
/// for an index past the shape, and DimensionError if the three sizes disagree.
template <class Index = void, class Offset = Index, VectorLike Rows, VectorLike Columns,
          VectorLike Values>
[[nodiscard]] auto csr_from_triplets(std::int64_t rows, std::int64_t cols, const Rows& row_indices,
                                     const Columns& column_indices, const Values& values) {
  using IndexUsed = std::conditional_t<std::is_void_v<Index>, detail::ValueOf<Rows>, Index>;
  using OffsetUsed = std::conditional_t<std::is_void_v<Offset>, IndexUsed, Offset>;
  const char* op = "csr_from_triplets";
  detail::check_conform(op, "row_indices", row_indices.view(), "values", values.view());
  detail::check_conform(op, "column_indices", column_indices.view(), "values", values.view());
  using T = detail::ValueOf<Values>;
  using Space = detail::SpaceOf<Values>;
  const auto triplets =
      detail::triplets_of<IndexUsed>(op, rows, cols, values.space(), row_indices, column_indices);
  auto A = detail::adopt<CsrMatrix<T, Space, IndexUsed, OffsetUsed>>(
      op, detail::GroupSumOps<T, Space>::assemble(op, triplets, detail::input(values)));
  values.space().fence();
  return A;
}

}  // namespace weft
