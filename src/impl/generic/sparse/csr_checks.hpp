// Validates the offsets and columns of a CSR matrix, on its own space.
#pragma once

#include <cstdint>

#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/sparse/csr_view.hpp>

namespace weft::detail {

template <class Space, class Index, class Offset>
void CsrPatternOps<Space, Index, Offset>::validate(const char* op, std::int64_t cols,
                                                   VectorView<const Offset, Space> offsets,
                                                   VectorView<const Index, Space> columns) {
  if (offsets.empty()) return;
  const std::int64_t rows = offsets.size() - 1;
  const std::int64_t entries = columns.size();
  const Space space = columns.space();

  const std::int64_t i = first_not_rising(op, space, footprint(offsets), 0, entries);
  if (i <= rows) {
    const Offset offset = fetch(offsets, i);
    if (i == 0 && offset != 0) {
      fail<StructureError>(op, ": offsets[0] is ", offset, ", but must be 0 (indices start at 0)");
    }
    if (i > 0 && offset < fetch(offsets, i - 1)) {
      fail<StructureError>(op, ": offsets[", i, "] is ", offset, ", which is less than the ",
                           fetch(offsets, i - 1), " before it");
    }
    fail<StructureError>(op, ": the last offset is ", offset, ", but there are ", entries,
                         " entries");
  }

  const std::int64_t k = first_outside(op, space, footprint(columns), cols);
  if (k < entries) {
    const std::int64_t row =
        find_first(op, space, rows, WEFT_LAMBDA(std::int64_t r) { return offsets[r + 1] > k; });
    fail<StructureError>(op, ": columns[", k, "], in row ", row, ", is ", fetch(columns, k),
                         ", but the matrix has ", cols, " columns (indices start at 0)");
  }
}

}  // namespace weft::detail
