#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/impl/generic/arithmetic.hpp>
#include <weft/impl/generic/backend.hpp>
#include <weft/impl/generic/runs.hpp>
#include <weft/sparse/transpose.hpp>

namespace weft::detail {

template <class Space, class Index, class Offset>
struct TransposedPattern {
  Vector<Offset, Space> offsets;
  Vector<Index, Space> columns;
  Vector<Offset, Space> origins;
};

/// A stable sort of the entries by column.
template <class Space, class Index, class Offset>
TransposedPattern<Space, Index, Offset> transpose_pattern(const char* op, std::int64_t cols,
                                                          VectorView<const Offset, Space> offsets,
                                                          VectorView<const Index, Space> columns) {
  using Key = std::make_unsigned_t<Index>;
  const Space space = columns.space();
  const std::int64_t entries = columns.size();
  const std::int64_t rows = offsets.size() - 1;
  Vector<Key, Space> storage(space, entries, uninitialized);
  const VectorView<Key, Space> keys = storage;
  assign(op, keys, WEFT_LAMBDA(std::int64_t k) { return static_cast<Key>(columns[k]); });
  const auto bits = static_cast<int>(std::bit_width(static_cast<Key>(cols - 1)));
  TransposedPattern<Space, Index, Offset> out{{space, cols + 1, uninitialized},
                                              Vector<Index, Space>(space),
                                              sorting_order<Offset>(op, keys, bits)};
  assign(
      op, out.offsets.view(), WEFT_LAMBDA(std::int64_t column) {
        return static_cast<Offset>(partition_point(
            entries, [&](std::int64_t k) { return keys[k] >= static_cast<Key>(column); }));
      });

  // The keys make way for each entry's row. One search serves a few entries, unless they leave a
  // row.
  constexpr std::int64_t stretch = HostSpace<Space> ? 1024 : 8;
  Backend<Space>::for_each(
      op, space, div_up(entries, stretch), WEFT_LAMBDA(std::int64_t i) {
        std::int64_t row = 0;
        for (std::int64_t k = i * stretch; k < lesser(entries, (i + 1) * stretch); ++k) {
          if (offsets[row + 1] <= k && offsets[++row + 1] <= k) {
            row = partition_point(rows, [&](std::int64_t r) { return offsets[r + 1] > k; });
          }
          keys[k] = static_cast<Key>(row);
        }
      });
  out.columns = {space, entries, uninitialized};
  const Offset* origins = out.origins.data();
  assign(
      op, out.columns.view(),
      WEFT_LAMBDA(std::int64_t k) { return static_cast<Index>(keys[origins[k]]); });
  return out;
}

template <class T, class Space, class Index, class Offset>
CsrMatrix<T, Space, Index, Offset> TransposeOps<T, Space, Index, Offset>::transpose(
    CsrView<const T, Space, Index, Offset> A, bool conjugate, Vector<Offset, Space>* origins) {
  const char* op = "transpose";
  if (A.entries() == 0) return {A.space(), A.cols(), A.rows()};
  auto pattern = transpose_pattern(op, A.cols(), A.offsets(), A.columns());
  Vector<T, Space> values(A.space(), A.entries(), uninitialized);
  const Offset* from = pattern.origins.data();
  const T* source = A.values().data();
  assign(
      op, values.view(), WEFT_LAMBDA(std::int64_t k) {
        return conjugate ? conjugated(source[from[k]]) : source[from[k]];
      });
  if (origins != nullptr) *origins = std::move(pattern.origins);
  return {Unchecked{}, A.rows(), std::move(pattern.offsets), std::move(pattern.columns),
          std::move(values)};
}

}  // namespace weft::detail
