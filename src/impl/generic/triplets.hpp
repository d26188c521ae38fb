#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/impl/generic/arithmetic.hpp>
#include <weft/impl/generic/backend.hpp>
#include <weft/impl/generic/find.hpp>
#include <weft/impl/generic/index_primitives.hpp>
#include <weft/impl/generic/runs.hpp>
#include <weft/sparse/triplets.hpp>

namespace weft::detail {

/// What the indices of triplets say: a CSR pattern, and which triplets make each entry.
template <class Space, class Index, class Offset>
struct TripletPattern {
  using Position = std::make_unsigned_t<Offset>;

  Vector<Offset, Space> offsets;
  Vector<Index, Space> columns;
  Vector<Position, Space> order;  // the triplets by row, then column, then place in the input
  Vector<Offset, Space> starts;   // where each entry's triplets begin in `order`
};

template <class Offset, class Index, class Space>
TripletPattern<Space, Index, Offset> study_triplets(const char* op, Space space, std::int64_t rows,
                                                    std::int64_t cols,
                                                    VectorView<const Index, Space> row_of,
                                                    VectorView<const Index, Space> column_of) {
  using Key = std::make_unsigned_t<Index>;
  using Position = std::make_unsigned_t<Offset>;
  const std::int64_t n = row_of.size();
  check_csr_shape(op, rows, cols, n, sizeof(Index), sizeof(Offset));
  const std::int64_t bad = find_first(
      op, space, n,
      WEFT_LAMBDA(std::int64_t k) { return row_of[k] >= rows || column_of[k] >= cols; });
  if (bad < n) {
    fail<StructureError>(op, ": triplet ", bad, " is at (", fetch(row_of, bad), ", ",
                         fetch(column_of, bad), "), outside the ", rows, " x ", cols,
                         " matrix (indices start at 0)");
  }

  // Two stable sorts, so that no key is wider than an index. Skipped triplets go to a row past the
  // last.
  Vector<Position, Space> sorted(space, n, uninitialized);
  Vector<Key, Space> keys(space, n, uninitialized);
  const Position* order = sorted.data();
  const auto sort_keys_up_to = [&](std::int64_t most) {
    const auto bits = static_cast<int>(std::bit_width(static_cast<Key>(most)));
    RadixSort<Space, Key, Position>::sort(space, n, keys.data(), sorted.data(), bits);
  };
  assign(op, sorted.view(), WEFT_LAMBDA(std::int64_t k) { return static_cast<Position>(k); });
  assign(op, keys.view(), WEFT_LAMBDA(std::int64_t k) { return static_cast<Key>(column_of[k]); });
  sort_keys_up_to(cols);
  assign(
      op, keys.view(), WEFT_LAMBDA(std::int64_t i) {
        const auto k = static_cast<std::int64_t>(order[i]);
        return static_cast<Key>(row_of[k] < 0 || column_of[k] < 0 ? rows : row_of[k]);
      });
  sort_keys_up_to(rows);

  const Key* row_at = keys.data();
  const auto column_at = WEFT_LAMBDA(std::int64_t i) {
    return column_of[static_cast<std::int64_t>(order[i])];
  };
  const std::int64_t kept = find_first(
      op, space, n, WEFT_LAMBDA(std::int64_t i) { return row_at[i] == static_cast<Key>(rows); });
  auto runs = find_runs<Offset>(
      op, space, kept, WEFT_LAMBDA(std::int64_t i) {
        return row_at[i] != row_at[i - 1] || column_at(i) != column_at(i - 1);
      });

  const Offset* starts = runs.data();
  const std::int64_t entries = runs.size() - 1;
  Vector<Offset, Space> offsets(space, rows + 1, uninitialized);
  Vector<Index, Space> columns(space, entries, uninitialized);
  assign(op, columns.view(), WEFT_LAMBDA(std::int64_t e) { return column_at(starts[e]); });
  assign(
      op, offsets.view(), WEFT_LAMBDA(std::int64_t row) {
        return static_cast<Offset>(partition_point(
            entries, [&](std::int64_t e) { return row_at[starts[e]] >= static_cast<Key>(row); }));
      });
  return {std::move(offsets), std::move(columns), std::move(sorted), std::move(runs)};
}

template <class T, class Space, class Index, class Offset>
CsrMatrix<T, Space, Index, Offset> TripletOps<T, Space, Index, Offset>::to_csr(
    std::int64_t rows, std::int64_t cols, VectorView<const Index, Space> row_indices,
    VectorView<const Index, Space> column_indices, VectorView<const T, Space> values) {
  const char* op = "csr_from_triplets";
  const Space space = values.space();
  auto pattern = study_triplets<Offset>(op, space, rows, cols, row_indices, column_indices);

  const auto* order = pattern.order.data();
  const Offset* starts = pattern.starts.data();
  Vector<T, Space> sums(space, pattern.columns.size(), uninitialized);
  assign(
      op, sums.view(), WEFT_LAMBDA(std::int64_t e) {
        T sum = values[static_cast<std::int64_t>(order[starts[e]])];
        for (Offset i = starts[e] + 1; i < starts[e + 1]; ++i) {
          sum = add(sum, values[static_cast<std::int64_t>(order[i])]);
        }
        return sum;
      });
  return {Unchecked{}, cols, std::move(pattern.offsets), std::move(pattern.columns),
          std::move(sums)};
}

}  // namespace weft::detail
