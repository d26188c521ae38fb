// The transpose on the host: a counting sort of the entries by column.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include <weft/detail/arithmetic.hpp>
#include <weft/detail/search.hpp>
#include <weft/impl/serial/sparse/counting_sort.hpp>
#include <weft/impl/serial/sparse/kernels.hpp>

namespace weft::detail {

template <HostSpace Space>
template <class T, class Index, class Offset>
CsrMatrix<T, Space, Index, Offset> SparseKernels<Space>::transpose(
    const char* op, CsrView<const T, Space, Index, Offset> A, bool conjugate,
    Vector<Offset, Space>* origins) {
  const Space space = A.space();
  const Offset* offsets = A.offsets().data();
  const Index* column_of = A.columns().data();
  const T* source = A.values().data();
  Vector<Index, Space> columns(space, A.entries(), uninitialized);
  Vector<T, Space> values(space, A.entries(), uninitialized);
  Vector<Offset, Space> from(space, origins != nullptr ? A.entries() : 0, uninitialized);
  const auto move = [=, rows = A.rows(), column_out = columns.data(), value_out = values.data(),
                     from_out = from.data()](std::int64_t k, std::int64_t end, Offset* next) {
    for (std::int64_t row = lower_bound(offsets, 0, rows, k + 1) - 1; k < end; ++row) {
      for (const auto row_end = std::min<std::int64_t>(offsets[row + 1], end); k < row_end; ++k) {
        const Offset place = next[column_of[k]]++;
        column_out[place] = static_cast<Index>(row);
        value_out[place] = conjugate ? conjugated(source[k]) : source[k];
        if (from_out != nullptr) from_out[place] = static_cast<Offset>(k);
      }
    }
  };
  auto starts =
      serial::CountingSort<Offset, Space>(op, space, A.entries(), A.cols(), ReadFrom{column_of})
          .scatter(move);
  if (origins != nullptr) *origins = std::move(from);
  return {Unchecked{}, A.rows(), std::move(starts), std::move(columns), std::move(values)};
}

}  // namespace weft::detail
