#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include <weft/dense/reductions.hpp>
#include <weft/dense/statistics.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/detail/search.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/sparse/matrix_statistics.hpp>

namespace weft::detail {

template <class Key, class Space>
Diagonals<Space> count_diagonals(const char* op, const AnyPattern<Space>& A) {
  // This sorts the entries by diagonal, since atomic counters would contend on a band's
  // few diagonals.
  Vector<Key, Space> storage(A.space, A.entries(), uninitialized);
  Key* keys = storage.data();
  const auto shift = static_cast<Key>(A.rows);
  for_each_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        keys[k] = static_cast<Key>(A.columns[k] - row) + shift;
      });
  RadixSort<Space, Key, Key>::sort(
      A.space, A.entries(), keys, nullptr,
      static_cast<int>(std::bit_width(shift + static_cast<Key>(A.cols))));
  const auto runs = find_runs<std::int64_t>(
      op, A.space, A.entries(), WEFT_LAMBDA(std::int64_t k) { return keys[k] != keys[k - 1]; });

  const std::int64_t count = runs.size() - 1;
  Diagonals<Space> found{{A.space, count, uninitialized}, {A.space, count, uninitialized}};
  const std::int64_t* starts = runs.data();
  std::int64_t *offsets = found.offsets.data(), *entries = found.entries.data();
  Backend<Space>::for_each(
      op, A.space, count, WEFT_LAMBDA(std::int64_t i) {
        offsets[i] = static_cast<std::int64_t>(std::uint64_t{keys[starts[i]]} - shift);
        entries[i] = starts[i + 1] - starts[i];
      });
  return found;
}

template <class Space>
Diagonals<Space> DiagonalCountOps<Space>::diagonals(const char* op, const AnyPattern<Space>& A) {
  return max(A.rows, A.cols) <= highest<std::int32_t> ? count_diagonals<std::uint32_t>(op, A)
                                                      : count_diagonals<std::uint64_t>(op, A);
}

template <class Space>
Distribution distribution_of(const Vector<std::int64_t, Space>& counts) {
  if (counts.empty()) return {};
  const auto [least, most] = weft::minmax(counts);
  return {least, most, weft::mean(counts), std::sqrt(weft::variance(counts))};
}

template <class T, class Space>
bool equals_transpose(const char* op, const AnyCsr<T, Space>& A, bool conjugate) {
  return !any_entry<Space>(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        const std::int64_t place = index_of_entry(A, A.columns[k], row);
        const T mirror = place < 0 ? T{} : A.values[place];
        return A.values[k] != (conjugate ? conjugated(mirror) : mirror);
      });
}

template <class T, class Space>
MatrixStatistics MatrixStatisticsOps<T, Space>::gather(const char* op,
                                                       const AnyCsr<T, Space>& stored) {
  return on_canonical(op, stored, [&](const AnyCsr<T, Space>& A) {
    MatrixStatistics out;
    out.entries = A.entries();
    out.duplicates = stored.entries() - A.entries();
    const auto lengths = PatternOps<Space>::row_lengths(op, A);
    out.empty_rows = weft::count(lengths, 0);
    out.per_row = distribution_of(lengths);

    const Diagonals<Space> diagonals = DiagonalCountOps<Space>::diagonals(op, A);
    out.diagonals = diagonals.offsets.size();
    out.per_diagonal = distribution_of(diagonals.entries);
    out.lower_bandwidth = -min(weft::min(diagonals.offsets), 0);
    out.upper_bandwidth = max(weft::max(diagonals.offsets), 0);

    if (A.rows != A.cols) return out;
    out.symmetric_pattern = has_symmetric_pattern<Space>(op, A);
    out.symmetric = equals_transpose(op, A, false);
    out.hermitian = Real<T> ? out.symmetric : equals_transpose(op, A, true);
    return out;
  });
}

}  // namespace weft::detail
