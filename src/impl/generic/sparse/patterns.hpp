#pragma once

#include <cstdint>
#include <utility>

#include <weft/dense/detail/index_checks.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/impl/generic/sparse/kernels.hpp>
#include <weft/sparse/detail/patterns.hpp>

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

/// Whether the sums of two sequences of whole numbers are equal. Waits.
template <class Space, class Left, class Right>
bool sums_agree(const char* op, Space space, std::int64_t left_count, Left left,
                std::int64_t right_count, Right right) {
  struct Sums {
    std::int64_t left, right;
  };
  using Store = StoreTo<std::int64_t>;
  const auto sums = await<Sums>(space, [&](Sums* out) {
    Backend<Space>::reduce(op, space, left_count, Sum<std::int64_t>{}, left, Store{&out->left});
    Backend<Space>::reduce(op, space, right_count, Sum<std::int64_t>{}, right, Store{&out->right});
  });
  return sums.left == sums.right;
}

/// Whether the columns fail to rise only where a row begins. Counting both needs no entry's row.
template <class Pattern, class Space>
bool rises_within_rows(const char* op, const AnyPattern<Space>& any) {
  const Pattern A(any);
  return sums_agree(
      op, any.space, any.entries() - 1,
      WEFT_LAMBDA(std::int64_t k) { return std::int64_t{A.columns[k + 1] <= A.columns[k]}; },
      any.rows,
      WEFT_LAMBDA(std::int64_t row) {
        const std::int64_t k = A.offsets[row];
        return std::int64_t{k > 0 && k < A.offsets[row + 1] && A.columns[k] <= A.columns[k - 1]};
      });
}

template <class Space>
bool PatternOps<Space>::is_canonical(const char* op, const Pattern& A) {
  if (A.entries() < 2) return true;
  return NarrowPattern::fits(A) ? rises_within_rows<NarrowPattern>(op, A)
                                : rises_within_rows<Pattern>(op, A);
}

/// Whether two patterns of the same sizes have the same indices.
template <class Pattern, class Space>
bool same_indices(const char* op, const AnyPattern<Space>& left, const AnyPattern<Space>& right) {
  const Pattern A(left), B(right);
  return sums_agree(
      op, left.space, left.entries(),
      WEFT_LAMBDA(std::int64_t k) { return std::int64_t{A.columns[k] != B.columns[k]}; }, left.rows,
      WEFT_LAMBDA(std::int64_t row) { return -std::int64_t{A.offsets[row] != B.offsets[row]}; });
}

template <class Space>
bool PatternOps<Space>::equal(const char* op, const Pattern& A, const Pattern& B) {
  if (A.rows != B.rows || A.entries() != B.entries()) return false;
  if (A.entries() == 0 || (A.offsets == B.offsets && A.columns == B.columns)) return true;
  return NarrowPattern::fits(A) && NarrowPattern::fits(B) ? same_indices<NarrowPattern>(op, A, B)
                                                          : same_indices<Pattern>(op, A, B);
}

template <class Space>
DerivedPattern<Space> PatternOps<Space>::band(const char* op, const Pattern& A, std::int64_t lowest,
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
DerivedPattern<Space> GenericSparseKernels<Space>::part(const char* op, const AnyPattern<Space>& A,
                                                        Selection rows, Renumbering columns,
                                                        EntryLimit limit) {
  // First copy the selected rows whole, with -1 for each column that isn't selected.
  const bool keeps_all = columns.slice.count == A.cols;
  auto taken = pattern_with_row_lengths(
      op, A.space, rows.slice.count, columns.slice.count, A.entries(),
      WEFT_LAMBDA(std::int64_t row) { return A.length(rows[row]); },
      keeps_all ? limit : limit.intermediate("the selection of rows"));
  const AnyPattern<Space> B = taken.pattern.view();
  const auto renamed = taken.pattern.columns.out(), origins = taken.origins.out();
  for_each_entry(
      op, B, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        const std::int64_t origin = A.offsets[rows[row]] + k - B.offsets[row];
        renamed.set(k, columns[A.columns[origin]]);
        origins.set(k, origin);
      });
  const auto replace_by = [&](DerivedPattern<Space> next) {
    next.origins = gathered(op, A.space, taken.origins.view(), next.origins.view(), A.entries());
    taken = std::move(next);
  };
  if (!keeps_all) {
    const auto kept = rank_entries(
        op, B, WEFT_LAMBDA(std::int64_t /*row*/, std::int64_t k) { return B.columns[k] >= 0; });
    limit.check(op, kept.total);
    replace_by(compact(op, B, kept));
  }
  if (!PatternOps<Space>::is_canonical(op, taken.pattern.view()))
    replace_by(PatternOps<Space>::sort_rows(op, taken.pattern.view()));
  return taken;
}

template <class Space>
DerivedPattern<Space> PatternOps<Space>::part(const char* op, const Pattern& A, Selection rows,
                                              Selection columns, EntryLimit limit) {
  if (rows.list.size > 0) IndexChecks<Space>::below(op, A.space, rows.list, A.rows);
  const auto numbers = invert(op, "columns", A.space, columns.list, A.cols);
  return SparseKernels<Space>::part(op, A, rows, {columns.slice, numbers.data()}, limit);
}

template <class Space>
DerivedPattern<Space> PatternOps<Space>::sort_rows(const char* op, const Pattern& A) {
  auto order =
      GroupOps<Space>::group(op, {A.space, A.rows, A.cols, row_indices(op, A).view(), A.columns})
          .order;
  OwnedPattern<Space> sorted(A.space, A.rows, A.cols, A.entries());
  copy_indices(op, A.space, A.offsets, sorted.offsets.out());
  sorted.columns = gathered(op, A.space, A.columns, order.view(), max(A.rows, A.cols));
  return {std::move(sorted), std::move(order)};
}

template <class Space>
DerivedPattern<Space> PatternOps<Space>::join(const char* op, const Pattern& A, const Pattern& B,
                                              bool merge) {
  const std::int64_t total = A.entries() + B.entries();
  DerivedPattern<Space> out{{A.space, A.rows, A.cols, total}, {A.space, total, total}};
  const auto columns = out.pattern.columns.out(), origins = out.origins.out();
  assign_indices(
      op, A.space, out.pattern.offsets.out(),
      WEFT_LAMBDA(std::int64_t row) { return A.offsets[row] + B.offsets[row]; });
  // An entry's new index is its old one plus the number of the other matrix's entries before it.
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
