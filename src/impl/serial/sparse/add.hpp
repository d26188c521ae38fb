// The sum of two matrices on one thread, which needs no count to know where each row goes. It
// allocates room for both, and never touches the pages that stay unused.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include <weft/impl/generic/sparse/add.hpp>
#include <weft/impl/serial/sparse/kernels.hpp>

namespace weft::detail {

namespace serial {

/// Returns the entries of the sum, or -1 if a row of either matrix isn't canonical.
template <class T>
[[gnu::noinline]] std::int64_t merge_all(const NarrowPattern A, const NarrowPattern B,
                                         std::int64_t rows, const ScaledSum<T> sum,
                                         std::int32_t* offsets, std::int32_t* columns, T* values) {
  std::int64_t e = 0;
  bool rises = true;  // the merged rows do so only if both matrices' do
  offsets[0] = 0;
  for (std::int64_t row = 0, a = 0, b = 0; row < rows; ++row) {
    const std::int64_t a_end = A.offsets[row + 1], b_end = B.offsets[row + 1];
    std::int32_t previous = -1;
    const auto take = [&](std::int32_t column, T value) {
      rises &= std::exchange(previous, column) < column;
      columns[e] = column;
      values[e++] = value;
    };
    // Unlike `merge_between`, this branches, so that a processor runs ahead of the comparisons.
    while (a < a_end && b < b_end) {
      const std::int32_t left = A.columns[a], right = B.columns[b];
      if (left == right) {
        take(left, sum(a++, true, b++, true));
      } else if (left < right) {
        take(left, sum(a++, true, b, false));
      } else {
        take(right, sum(a, false, b++, true));
      }
    }
    for (; a < a_end; ++a) take(A.columns[a], sum(a, true, b, false));
    for (; b < b_end; ++b) take(B.columns[b], sum(a, false, b, true));
    offsets[row + 1] = static_cast<std::int32_t>(e);
  }
  return rises ? e : -1;
}

}  // namespace serial

template <HostSpace Space>
template <class T>
std::optional<OwnedCsr<T, Space>> SparseKernels<Space>::add_in_one_pass(
    const char* op, Coefficient<T> alpha, const AnyCsr<T, Space>& A, Coefficient<T> beta,
    const AnyCsr<T, Space>& B, EntryLimit limit) {
  const Space space = A.space;
  const std::int64_t most = A.entries() + B.entries();
  if (Backend<Space>::threads(space) > 1 || !NarrowPattern::fits(A) || !NarrowPattern::fits(B) ||
      most > highest<std::int32_t> || !limit.admits(most))
    return std::nullopt;
  const NarrowPattern left(A), right(B);
  if (std::equal(left.offsets, left.offsets + A.rows + 1, right.offsets) &&
      std::equal(left.columns, left.columns + A.entries(), right.columns))
    return std::nullopt;  // there is nothing to merge

  Vector<std::int32_t, Space> offsets(space, A.rows + 1, uninitialized);
  Buffer<std::int32_t, Space> columns(op, space, most);
  Buffer<T, Space> values(op, space, most);
  const std::int64_t entries =
      serial::merge_all<T>(left, right, A.rows, {alpha.get(), A.values, beta.get(), B.values},
                           offsets.data(), columns.data(), values.data());
  if (entries < 0) return std::nullopt;
  columns.truncate(entries);
  values.truncate(entries);
  return {{{A.rows, A.cols, std::move(offsets), Vector<std::int32_t, Space>(std::move(columns))},
           Vector<T, Space>(std::move(values))}};
}

}  // namespace weft::detail
