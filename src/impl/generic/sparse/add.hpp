// The sum of two canonical matrices, by merging their rows. The merge path (Green, McColl and
// Bader, 2012) is cut into equal spans, so the work is balanced for any row lengths.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/impl/generic/sparse/kernels.hpp>
#include <weft/sparse/add.hpp>

namespace weft::detail {

/// A point on the merge path: a row, and the next entry of each matrix.
struct MergePoint {
  std::int64_t row;
  std::int64_t a;
  std::int64_t b;
};

/// The point after `steps`, each of which takes an entry or ends a row. It never parts two entries
/// of one column.
template <class Space>
WEFT_HOST_DEVICE MergePoint merge_point(const AnyPattern<Space>& A, const AnyPattern<Space>& B,
                                        std::int64_t steps) {
  const std::int64_t row = partition_point(
      A.rows, [&](std::int64_t r) { return A.offsets[r + 1] + B.offsets[r + 1] + r + 1 > steps; });
  const std::int64_t a_first = A.offsets[row], b_first = B.offsets[row];
  if (row == A.rows) return {row, a_first, b_first};
  const std::int64_t taken = steps - row, b_end = B.offsets[row + 1];
  const std::int64_t least = max(a_first, taken - b_end);
  const std::int64_t a =
      least +
      partition_point(min(A.offsets[row + 1], taken - b_first) - least, [&](std::int64_t i) {
        return A.columns[least + i] > B.columns[taken - least - i - 1];
      });
  const std::int64_t b = taken - a;
  return {row, a, b + (a > a_first && b < b_end && A.columns[a - 1] == B.columns[b] ? 1 : 0)};
}

/// Calls `visit(column, a, in_a, b, in_b)` for each entry of the union between two points, where
/// `a` is its place in A if `in_a`, and likewise `b`. Calls `end_row(row)` after each row.
WEFT_DETAIL_CALLS_FUNCTOR
template <class Pattern, class Visit, class EndRow>
WEFT_HOST_DEVICE void merge_between(const Pattern& A, const Pattern& B, MergePoint from,
                                    MergePoint to, const Visit& visit, const EndRow& end_row) {
  for (auto [row, a, b] = from;; end_row(row++)) {
    const std::int64_t a_end = row < to.row ? A.offsets[row + 1] : to.a;
    const std::int64_t b_end = row < to.row ? B.offsets[row + 1] : to.b;
    while (a < a_end && b < b_end) {
      const auto left = A.columns[a], right = B.columns[b];
      visit(min(left, right), a, left <= right, b, right <= left);
      a += left <= right;
      b += right <= left;
    }
    for (; a < a_end; ++a) visit(A.columns[a], a, true, b, false);
    for (; b < b_end; ++b) visit(B.columns[b], a, false, b, true);
    if (row == to.row) return;
  }
}

/// The value of an entry that `merge_between` visits.
template <class T>
struct ScaledSum {
  T alpha;
  const T* a_values;
  T beta;
  const T* b_values;

  WEFT_HOST_DEVICE T operator()(std::int64_t a, bool in_a, std::int64_t b, bool in_b) const {
    const T first = in_a ? scaled(alpha, a_values[a]) : empty_sum<T>();
    // As if B's term were added to a zero, which is how rows that aren't canonical get it.
    const T second = in_b ? combine(T{1}, T{}, beta, b_values[b]) : empty_sum<T>();
    return add(first, second);
  }
};

/// The ends of the spans, and the entries of the union before each.
template <class Space>
struct MergeSpans {
  Vector<MergePoint, Space> points;
  Offsets<Space> before;
};

template <class Pattern, class Space>
MergeSpans<Space> count_union(const char* op, const AnyPattern<Space>& A,
                              const AnyPattern<Space>& B) {
  constexpr std::int64_t span = SparseKernels<Space>::merge_span;
  const std::int64_t spans = div_up(A.entries() + B.entries() + A.rows, span);
  Vector<MergePoint, Space> points(A.space, spans + 1, uninitialized);
  assign(op, points.view(), WEFT_LAMBDA(std::int64_t i) { return merge_point(A, B, i * span); });
  const MergePoint* ends = points.data();
  const Pattern left(A), right(B);
  auto before = offsets_from(
      op, A.space, spans, WEFT_LAMBDA(std::int64_t i) {
        std::int64_t count = 0;
        merge_between(
            left, right, ends[i], ends[i + 1], [&](auto... /*entry*/) { ++count; },
            [](std::int64_t /*row*/) {});
        return count;
      });
  return {std::move(points), std::move(before)};
}

template <class Pattern, class T, class Space>
OwnedCsr<T, Space> merge_rows(const char* op, Coefficient<T> alpha, const AnyCsr<T, Space>& A,
                              Coefficient<T> beta, const AnyCsr<T, Space>& B, EntryLimit limit) {
  const auto spans = count_union<Pattern, Space>(op, A, B);
  const std::int64_t entries = spans.before.total;
  limit.check(op, entries);
  OwnedCsr<T, Space> C{{A.space, A.rows, A.cols, entries}, {A.space, entries, uninitialized}};
  const WritableIndices offsets = C.pattern.offsets.out(), columns = C.pattern.columns.out();
  const MergePoint* ends = spans.points.data();
  const std::int64_t* before = spans.before.starts.data();
  const Pattern left(A), right(B);
  const T *a_values = A.values, *b_values = B.values;
  T* sums = C.values.data();
  Backend<Space>::for_each(
      op, A.space, spans.points.size() - 1, WEFT_LAMBDA(std::int64_t i) {
        const ScaledSum<T> sum{alpha.get(), a_values, beta.get(), b_values};
        std::int64_t e = before[i];
        if (i == 0) offsets.set(0, 0);
        const auto store = [&](std::int64_t column, std::int64_t a, bool in_a, std::int64_t b,
                               bool in_b) {
          columns.set(e, column);
          sums[e++] = sum(a, in_a, b, in_b);
        };
        merge_between(left, right, ends[i], ends[i + 1], store,
                      [&](std::int64_t row) { offsets.set(row + 1, e); });
      });
  return C;
}

template <class T, class Space>
OwnedCsr<T, Space> AddOps<T, Space>::add(const char* op, Coefficient<T> alpha,
                                         const AnyCsr<T, Space>& A, Coefficient<T> beta,
                                         const AnyCsr<T, Space>& B, EntryLimit limit) {
  using Ops = PatternOps<Space>;
  using Elementwise = ElementwiseOps<T, Space>;
  limit = limit.beside(A, B);
  if (auto sum = SparseKernels<Space>::add_in_one_pass(op, alpha, A, beta, B, limit))
    return std::move(*sum);
  const Space space = A.space;
  const auto a = A.all_values(), b = B.all_values().on(space);
  const bool a_is_canonical = Ops::is_canonical(op, A);
  if (a_is_canonical && Ops::equal(op, A, B)) {
    limit.check(op, A.entries());
    Vector<T, Space> sums(space, A.entries(), uninitialized);
    Elementwise::waxpby(op, alpha, a, beta, b, sums);
    return {Ops::copy(op, A), std::move(sums)};
  }
  if (a_is_canonical && Ops::is_canonical(op, B)) {
    return NarrowPattern::fits(A) && NarrowPattern::fits(B)
               ? merge_rows<NarrowPattern>(op, alpha, A, beta, B, limit)
               : merge_rows<AnyPattern<Space>>(op, alpha, A, beta, B, limit);
  }
  // Otherwise both matrices' entries are triplets to assemble.
  limit.intermediate("the list of both matrices' entries").check(op, A.entries() + B.entries());
  Vector<T, Space> terms(space, A.entries() + B.entries());
  const auto of_a = terms.view().slice(0, a.size()), of_b = terms.view().slice(a.size(), b.size());
  Elementwise::waxpby(op, alpha, a, {T{}}, a, of_a);
  Elementwise::waxpby(op, {T{1}}, of_b, beta, b, of_b);
  return canonical_copy(op, gather_values(op, Ops::join(op, A, B, false), terms.data()).view());
}

}  // namespace weft::detail
