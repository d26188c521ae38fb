#pragma once

#include <cstdint>
#include <utility>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/dense/runs.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/sparse/transpose.hpp>

namespace weft::detail {

template <class Space, class Index, class Offset>
struct TransposedPattern {
  Vector<Offset, Space> offsets;
  Vector<Offset, Space> origins;
  Vector<Index, Space> row_of;  // for each entry of the source
};

/// A stable sort of the entries by column.
template <class Space, class Index, class Offset>
TransposedPattern<Space, Index, Offset> transpose_pattern(const char* op, std::int64_t cols,
                                                          VectorView<const Offset, Space> offsets,
                                                          VectorView<const Index, Space> columns) {
  const Space space = columns.space();
  const std::int64_t entries = columns.size();
  Vector<Index, Space> storage(space, entries, uninitialized);
  Index* keys = storage.data();
  auto origins = sorting_order<Offset>(op, columns.data(), cols, storage.view());
  Vector<Offset, Space> starts(space, cols + 1, uninitialized);
  offsets_of_sorted(op, space, keys, entries, {footprint(starts.view())});
  // The sorted keys are no longer needed, so their array is reused for each entry's row.
  for_each_entry(
      op, space, offsets.data(), offsets.size() - 1, 0, entries,
      WEFT_LAMBDA(std::int64_t row, std::int64_t k) { keys[k] = static_cast<Index>(row); });
  return {std::move(starts), std::move(origins), std::move(storage)};
}

template <class T, class Index>
struct TransposedEntry {
  T value;
  Index column;
};

template <class Space>
template <class T, class Index, class Offset>
CsrMatrix<T, Space, Index, Offset> GenericSparseKernels<Space>::transpose(
    const char* op, CsrView<const T, Space, Index, Offset> A, bool conjugate,
    Vector<Offset, Space>* origins) {
  using Entry = TransposedEntry<T, Index>;
  auto pattern = transpose_pattern(op, A.cols(), A.offsets(), A.columns());
  Vector<Index, Space> columns(A.space(), A.entries(), uninitialized);
  Vector<T, Space> values(A.space(), A.entries(), uninitialized);
  const Offset* from = pattern.origins.data();
  const Index* row_of = pattern.row_of.data();
  const T* source = A.values().data();
  Index* column_out = columns.data();
  T* value_out = values.data();
  Backend<Space>::template map<Entry>(
      op, A.space(), A.entries(),
      WEFT_LAMBDA(std::int64_t k) { return Entry{source[from[k]], row_of[from[k]]}; },
      WEFT_LAMBDA(std::int64_t k, Entry entry) {
        value_out[k] = conjugate ? conjugated(entry.value) : entry.value;
        column_out[k] = entry.column;
      });
  if (origins != nullptr) *origins = std::move(pattern.origins);
  return {Unchecked{}, A.rows(), std::move(pattern.offsets), std::move(columns), std::move(values)};
}

template <class T, class Space, class Index, class Offset>
CsrMatrix<T, Space, Index, Offset> TransposeOps<T, Space, Index, Offset>::transpose(
    CsrView<const T, Space, Index, Offset> A, bool conjugate, Vector<Offset, Space>* origins) {
  const char* op = "transpose";
  check_csr_shape(op, A.cols(), A.rows(), A.entries(), sizeof(Index), sizeof(Offset));
  if (A.entries() == 0) return {A.space(), A.cols(), A.rows()};
  return SparseKernels<Space>::transpose(op, A, conjugate, origins);
}

}  // namespace weft::detail
