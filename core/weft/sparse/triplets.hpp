#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/dense/vector_view.hpp>
#include <weft/detail/operands.hpp>
#include <weft/sparse/csr_matrix.hpp>

namespace weft {

namespace detail {

template <class T, class Space, class Index, class Offset>
struct TripletOps {
  static CsrMatrix<T, Space, Index, Offset> to_csr(std::int64_t rows, std::int64_t cols,
                                                   VectorView<const Index, Space> row_indices,
                                                   VectorView<const Index, Space> column_indices,
                                                   VectorView<const T, Space> values);
};

}  // namespace detail

/// The `rows` x `cols` matrix with `values[k]` at (`row_indices[k]`, `column_indices[k]`), built on
/// the space of `values`. Triplets may come in any order. Duplicates are summed in input order,
/// zeros are kept, and a triplet with a negative index is skipped, as in PETSc. Rows come out
/// sorted. `Offset` is the indices' type unless given. Allocates and waits. Throws StructureError
/// for an index past the shape, and DimensionError if the three sizes disagree.
template <class Offset = void, VectorLike Rows, VectorLike Columns, VectorLike Values>
[[nodiscard]] auto csr_from_triplets(std::int64_t rows, std::int64_t cols, const Rows& row_indices,
                                     const Columns& column_indices, const Values& values) {
  using Index = detail::ValueOf<Rows>;
  using Offsets = std::conditional_t<std::is_void_v<Offset>, Index, Offset>;
  const char* op = "csr_from_triplets";
  detail::assert_same_type<Index, detail::ValueOf<Columns>>();
  detail::check_conform(op, "row_indices", row_indices.view(), "values", values.view());
  detail::check_conform(op, "column_indices", column_indices.view(), "values", values.view());
  detail::check_csr_shape(op, rows, cols, 0, sizeof(Index), sizeof(Offsets));
  return detail::TripletOps<detail::ValueOf<Values>, detail::SpaceOf<Values>, Index,
                            Offsets>::to_csr(rows, cols, row_indices.view(), column_indices.view(),
                                             values.view());
}

}  // namespace weft
