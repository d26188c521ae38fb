// SpGEMM by expansion, sorting and compression (ESC; Bell, Dalton and Olson, 2012): it lists all
// the terms, sorts them by entry, and adds them. The work is linear in the terms, and balanced, for
// any two patterns. It serves where no row-wise kernel does.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <weft/detail/arithmetic.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/impl/generic/sparse/sum_in_order.hpp>
#include <weft/sparse/detail/entry_limit.hpp>

namespace weft::detail {

/// The terms of a batch of rows of C = A B. Entry `e` of the batch is the sum of a[in_a[i]] *
/// b[in_b[i]], for `i` from `starts[e]` up to `starts[e + 1]`.
template <class Space>
struct ProductTerms {
  IndexArray<Space> starts;
  IndexArray<Space> in_a;
  IndexArray<Space> in_b;

  [[nodiscard]] std::int64_t entries() const { return starts.size() - 1; }
};

struct BatchStart {
  std::int64_t row;
  std::int64_t term;
};

/// Cuts A's rows into batches of about `terms_in_batch` terms. They hold whole rows, so one may be
/// empty or larger. `before` has the number of terms before each entry of A.
template <class Space>
Vector<BatchStart, Serial> cut_batches(const char* op, const AnyPattern<Space>& A,
                                       const Offsets<Space>& before, std::int64_t terms_in_batch) {
  const std::int64_t count = before.total / terms_in_batch + 1;
  const std::int64_t* terms = before.starts.data();
  Vector<BatchStart, Space> starts(A.space, count + 1, uninitialized);
  assign(
      op, starts.view(), WEFT_LAMBDA(std::int64_t batch) {
        const std::int64_t row = partition_point(
            A.rows, [&](std::int64_t r) { return terms[A.offsets[r]] >= batch * terms_in_batch; });
        return BatchStart{row, terms[A.offsets[row]]};
      });
  return copy_to(Serial{}, starts);
}

/// Stacks the patterns vertically.
template <class Space>
OwnedPattern<Space> stack(const char* op, Space space, std::int64_t rows, std::int64_t cols,
                          const std::vector<OwnedPattern<Space>>& parts) {
  std::int64_t entries = 0;
  for (const auto& part : parts) entries += part.columns.size();
  OwnedPattern<Space> whole(space, rows, cols, entries);
  const auto offsets = whole.offsets.out(), columns = whole.columns.out();
  std::int64_t first_row = 0, first_entry = 0;
  for (const auto& owned : parts) {
    const AnyPattern<Space> part = owned.view();
    Backend<Space>::for_each(
        op, space, max(part.rows + 1, part.entries()), WEFT_LAMBDA(std::int64_t i) {
          if (i <= part.rows) offsets.set(first_row + i, first_entry + part.offsets[i]);
          if (i < part.entries()) columns.set(first_entry + i, part.columns[i]);
        });
    first_row += part.rows;
    first_entry += part.entries();
  }
  return whole;
}

/// Calls `take` with the pattern and the terms of each batch of rows, in order.
template <class Space>
void for_each_batch(const char* op, const AnyPattern<Space>& A, const AnyPattern<Space>& B,
                    const Offsets<Space>& counted,
                    FunctionRef<void(OwnedPattern<Space>&, ProductTerms<Space>&)> take) {
  // A term takes about three times an entry's memory, so a batch takes less than the factors.
  const std::int64_t terms_in_batch =
      min(max((A.entries() + B.entries()) / 4, 1 << 17), SparseKernels<Space>::spgemm_batch);
  const Space space = A.space;
  const auto batches = cut_batches(op, A, counted, terms_in_batch);
  const auto row_indices = PatternOps<Space>::row_indices(op, A);
  const AnyIndices before = footprint(counted.starts.view()), row_of = row_indices.view();

  for (std::int64_t batch = 0; batch + 1 < batches.size(); ++batch) {
    const BatchStart from = batches[batch], to = batches[batch + 1];
    const std::int64_t n = to.term - from.term;
    IndexArray<Space> storage[] = {
        {space, n, A.rows}, {space, n, B.cols}, {space, n, A.entries()}, {space, n, B.entries()}};
    const auto rows = storage[0].out(), columns = storage[1].out(), in_a = storage[2].out(),
               in_b = storage[3].out();
    for_each_entry(
        op, space, before, A.entries(), from.term, to.term,
        WEFT_LAMBDA(std::int64_t a, std::int64_t term) {
          const std::int64_t b = B.offsets[A.columns[a]] + term - before[a];
          const std::int64_t i = term - from.term;
          rows.set(i, row_of[a] - from.row);
          columns.set(i, B.columns[b]);
          in_a.set(i, a);
          in_b.set(i, b);
        });
    auto groups = GroupOps<Space>::group(op, {space, to.row - from.row, B.cols, rows, columns});
    ProductTerms<Space> terms{std::move(groups.starts),
                              gathered(op, space, in_a, groups.order.view(), A.entries()),
                              gathered(op, space, in_b, groups.order.view(), B.entries())};
    take(groups.pattern, terms);
  }
}

/// A lower bound on the entries of A B: a row has at least those of one canonical row of B.
template <class Space>
std::int64_t fewest_entries(const char* op, const AnyPattern<Space>& A,
                            const AnyPattern<Space>& B) {
  if (!PatternOps<Space>::is_canonical(op, B)) return 0;
  return offsets_from(
             op, A.space, A.rows,
             WEFT_LAMBDA(std::int64_t row) {
               return A.length(row) > 0 ? B.length(A.columns[A.offsets[row]]) : 0;
             })
      .total;
}

/// Returns the pattern of A B, and hands its terms to `take` in batches.
template <class Space>
OwnedPattern<Space> expand(const char* op, const AnyPattern<Space>& A, const AnyPattern<Space>& B,
                           EntryLimit limit, FunctionRef<void(ProductTerms<Space>&)> take) {
  const auto counted = offsets_from(
      op, A.space, A.entries(), WEFT_LAMBDA(std::int64_t k) { return B.length(A.columns[k]); });
  if (!limit.admits(counted.total)) {
    // The entries may be too many as well, so count them before any is kept.
    limit.check(op, fewest_entries(op, A, B));
    std::int64_t entries = 0;
    for_each_batch<Space>(op, A, B, counted, [&](auto& /*pattern*/, ProductTerms<Space>& terms) {
      limit.check(op, entries += terms.entries());
    });
  }
  std::vector<OwnedPattern<Space>> parts;
  for_each_batch<Space>(op, A, B, counted, [&](auto& pattern, ProductTerms<Space>& terms) {
    take(terms);
    parts.push_back(std::move(pattern));
  });
  return stack(op, A.space, A.rows, B.cols, parts);
}

/// Adds up a batch, whose entry `e` goes to `c[first + e]`, or if there are `places` to
/// `c[places[first + e]]`.
template <class T, class Space>
void sum_terms(const char* op, const ProductTerms<Space>& terms, const T* a, const T* b,
               VectorView<T, Space> c, std::int64_t first = 0, AnyIndices places = {}) {
  const AnyIndices starts = terms.starts.view(), in_a = terms.in_a.view(), in_b = terms.in_b.view();
  Backend<Space>::for_each(
      op, c.space(), terms.entries(), WEFT_LAMBDA(std::int64_t e) {
        c[places.size > 0 ? places[first + e] : first + e] = sum_in_order<T, Space>(
            starts[e], starts[e + 1], [&](std::int64_t i) { return mul(a[in_a[i]], b[in_b[i]]); });
      });
}

template <class T, class Space>
OwnedCsr<T, Space> multiply_by_expansion(const char* op, const AnyCsr<T, Space>& A,
                                         const AnyCsr<T, Space>& B, EntryLimit limit) {
  std::vector<Vector<T, Space>> parts;
  auto pattern = expand<Space>(op, A, B, limit, [&](ProductTerms<Space>& terms) {
    sum_terms(op, terms, A.values, B.values,
              parts.emplace_back(A.space, terms.entries(), uninitialized).view());
  });
  Vector<T, Space> values(A.space, pattern.columns.size(), uninitialized);
  std::int64_t first = 0;
  for (const auto& part : parts) {
    weft::copy(part, values.view().slice(first, part.size()));
    first += part.size();
  }
  return {std::move(pattern), std::move(values)};
}

}  // namespace weft::detail
