#pragma once

#include <cstdint>
#include <utility>

#include <weft/detail/patterns.hpp>
#include <weft/impl/generic/entries.hpp>
#include <weft/impl/generic/find.hpp>
#include <weft/impl/generic/scramble.hpp>

namespace weft::detail {

template <class Space>
OwnedPattern<Space> PatternOps<Space>::copy(const char* op, const Pattern& A) {
  OwnedPattern<Space> out(A.space, A.rows, A.cols, A.entries());
  copy_indices(op, A.space, A.offsets, out.offsets.out());
  copy_indices(op, A.space, A.columns, out.columns.out());
  return out;
}

template <class Space>
IndexArray<Space> PatternOps<Space>::row_indices(const char* op, const Pattern& A) {
  IndexArray<Space> rows(A.space, A.entries(), A.rows);
  const WritableIndices out = rows.out();
  for_each_entry(op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) { out.set(k, row); });
  return rows;
}

template <class Space>
Vector<std::int64_t, Space> PatternOps<Space>::row_lengths(const char* op, const Pattern& A) {
  Vector<std::int64_t, Space> lengths(A.space, A.rows, uninitialized);
  assign(op, lengths.view(), WEFT_LAMBDA(std::int64_t row) { return A.length(row); });
  return lengths;
}

template <class Space>
bool PatternOps<Space>::is_canonical(const char* op, const Pattern& A) {
  return !any_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        return k > A.offsets[row] && A.columns[k] <= A.columns[k - 1];
      });
}

template <class Space>
bool PatternOps<Space>::equal(const char* op, const Pattern& A, const Pattern& B) {
  if (A.rows != B.rows || A.entries() != B.entries()) return false;
  return !any_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        return A.columns[k] != B.columns[k] || k < B.offsets[row] || k >= B.offsets[row + 1];
      });
}

template <class Space>
void queue_fingerprint(const char* op, const AnyPattern<Space>& A, std::uint64_t* result) {
  const AnyIndices offsets = A.offsets, columns = A.columns;
  Backend<Space>::reduce(
      op, A.space, columns.size + offsets.size, Sum<std::uint64_t>{},
      WEFT_LAMBDA(std::int64_t i) {
        const bool is_column = i < columns.size;
        const std::int64_t index =
            (is_column ? columns : offsets)[is_column ? i : i - columns.size];
        const std::uint64_t word = scramble(i, index);
        return word ^ word >> 32;
      },
      StoreTo<std::uint64_t>{result});
}

template <class Space>
std::uint64_t PatternOps<Space>::fingerprint(const char* op, const Pattern& A) {
  return await<std::uint64_t>(A.space, [&](std::uint64_t* sum) { queue_fingerprint(op, A, sum); });
}

template <class Space>
Derived<Space> PatternOps<Space>::band(const char* op, const Pattern& A, std::int64_t lowest,
                                       std::int64_t highest) {
  return select(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        return A.columns[k] - row >= lowest && A.columns[k] - row <= highest;
      });
}

template <class Space>
Vector<std::int64_t, Space> PatternOps<Space>::invert(const char* op, const char* name, Space space,
                                                      AnyIndices list, std::int64_t bound) {
  if (list.size == 0) return Vector<std::int64_t, Space>(space);
  auto places = last_places(op, space, list, bound);
  const std::int64_t* last = places.data();
  const std::int64_t i =
      find_first(op, space, list.size, WEFT_LAMBDA(std::int64_t k) { return last[list[k]] != k; });
  if (i < list.size) {
    const std::int64_t index = fetch(space, list, i);
    fail<ArgumentError>(op, ": ", name, "[", i, "] and ", name, "[", fetch(places.view(), index),
                        "] are both ", index, ", but must differ");
  }
  return places;
}

template <class Space>
Derived<Space> PatternOps<Space>::part(const char* op, const Pattern& A, Chosen rows,
                                       Chosen columns) {
  if (rows.list.size > 0) IndexChecks<Space>::below(op, A.space, rows.list, A.rows);
  const auto places = invert(op, "columns", A.space, columns.list, A.cols);
  const std::int64_t* place_of = places.data();
  const Slice slice = columns.slice;

  // The whole rows, with -1 for the columns that go.
  auto whole = with_lengths(
      op, A.space, rows.slice.count, slice.count, A.entries(),
      WEFT_LAMBDA(std::int64_t row) { return A.length(rows[row]); });
  const Pattern B = whole.pattern.view();
  const auto renamed = whole.pattern.columns.out(), origins = whole.origins.out();
  for_each_entry(
      op, B, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        const std::int64_t origin = A.offsets[rows[row]] + k - B.offsets[row];
        const std::int64_t past = A.columns[origin] - slice.first;
        const bool in_slice =
            past >= 0 && past % slice.step == 0 && past / slice.step < slice.count;
        renamed.set(k, place_of != nullptr ? place_of[past] : in_slice ? past / slice.step : -1);
        origins.set(k, origin);
      });
  auto kept = select(
      op, B, WEFT_LAMBDA(std::int64_t /*row*/, std::int64_t k) { return B.columns[k] >= 0; });
  kept.origins = gathered(op, A.space, origins, kept.origins.view(), A.entries());
  return kept;
}

template <class Space>
Derived<Space> PatternOps<Space>::sort_rows(const char* op, const Pattern& A) {
  auto order =
      GroupOps<Space>::group(op, A.space, A.rows, A.cols, row_indices(op, A).view(), A.columns)
          .order;
  OwnedPattern<Space> sorted(A.space, A.rows, A.cols, A.entries());
  copy_indices(op, A.space, A.offsets, sorted.offsets.out());
  sorted.columns = gathered(op, A.space, A.columns, order.view(), greater(A.rows, A.cols));
  return {std::move(sorted), std::move(order)};
}

template <class Space>
Derived<Space> PatternOps<Space>::join(const char* op, const Pattern& A, const Pattern& B,
                                       bool merge) {
  const std::int64_t total = A.entries() + B.entries();
  Derived<Space> out{{A.space, A.rows, A.cols, total}, {A.space, total, total}};
  const auto columns = out.pattern.columns.out(), origins = out.origins.out();
  assign_indices(
      op, A.space, out.pattern.offsets.out(),
      WEFT_LAMBDA(std::int64_t row) { return A.offsets[row] + B.offsets[row]; });
  // An entry moves up by those of the other matrix that go before it.
  for (const int second : {0, 1}) {
    const Pattern own = second == 1 ? B : A, other = second == 1 ? A : B;
    for_each_entry(
        op, A.space, own.offsets, A.rows, 0, own.entries(),
        WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
          const std::int64_t before =
              merge ? lower_bound(other.columns, other.offsets[row], other.offsets[row + 1],
                                  own.columns[k] + second)
                    : other.offsets[row + second];
          columns.set(k + before, own.columns[k]);
          origins.set(k + before, k + second * other.entries());
        });
  }
  return out;
}

}  // namespace weft::detail
