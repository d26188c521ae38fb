// Converts a stencil matrix back to the CSR that it was built from.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/impl/generic/dense/runs.hpp>
#include <weft/impl/generic/tuned/stencil/build_pattern.hpp>
#include <weft/sparse/csr_matrix.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::stencil {

template <class T, class Stored, class Space>
CsrMatrix<T, Space, std::int32_t, std::int64_t> decode(const char* op, Space space,
                                                       const Matrix<Stored>& A, const Mask* masks) {
  auto [offsets, entries] = offsets_from(
      op, space, A.pattern.rows,
      WEFT_LAMBDA(std::int64_t row) { return sliced::count_lanes(masks[row]); });
  Vector<std::int32_t, Space> column_storage(space, entries, uninitialized);
  Vector<T, Space> value_storage(space, entries, uninitialized);
  const std::int64_t* starts = offsets.data();
  std::int32_t* columns = column_storage.data();
  T* values = value_storage.data();
  Backend<Space>::for_each(
      op, space, A.pattern.rows, WEFT_LAMBDA(std::int64_t row) {
        std::int64_t k = starts[row];
        walk_row(A.pattern, A.values, row, [&](std::int64_t column, Stored value) {
          columns[k] = static_cast<std::int32_t>(column);
          values[k++] = value;
        });
      });
  return {Unchecked{}, A.pattern.cols, std::move(offsets), std::move(column_storage),
          std::move(value_storage)};
}

}  // namespace weft::detail::stencil
