// Loops over the entries of a CSR pattern, balanced for any row lengths.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include <weft/dense/detail/index_checks.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/detail/search.hpp>
#include <weft/impl/generic/dense/runs.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/kernels.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/atomics.hpp>
#include <weft/sparse/detail/patterns.hpp>

namespace weft::detail {

/// An `AnyPattern` that has 32-bit indices, for loops in which a choice of width would cost time.
struct NarrowPattern {
  template <class Space>
  static bool fits(const AnyPattern<Space>& A) {
    return A.offsets.element_bytes == 4 && A.columns.element_bytes == 4;
  }

  template <class Space>
  explicit NarrowPattern(const AnyPattern<Space>& A)
      : offsets(static_cast<const std::int32_t*>(A.offsets.data)),
        columns(static_cast<const std::int32_t*>(A.columns.data)) {}

  const std::int32_t* offsets;
  const std::int32_t* columns;
};

/// The row that holds entry `k`. It searches exponentially from `row`, since the answer is
/// seldom far.
template <class Starts>
WEFT_HOST_DEVICE std::int64_t gallop_to_row(const Starts& offsets, std::int64_t rows,
                                            std::int64_t row, std::int64_t k) {
  std::int64_t step = 1;
  for (; row + step < rows && offsets[row + step] <= k; step *= 2) row += step;
  return lower_bound(offsets, row + 1, min(row + step, rows), k + 1) - 1;
}

/// Calls `body(row, k)` for each entry `k` from `begin` up to `end`, with the row that holds it.
template <class Space, class Starts, class Body>
void for_each_entry(const char* op, Space space, Starts offsets, std::int64_t rows,
                    std::int64_t begin, std::int64_t end, Body body) {
  constexpr std::int64_t threads = SparseKernels<Space>::entry_threads;
  constexpr std::int64_t span = SparseKernels<Space>::entry_span;
  Backend<Space>::for_each(
      op, space, div_up(end - begin, span) * threads, WEFT_LAMBDA(std::int64_t i) {
        const std::int64_t first = begin + i / threads * span;
        std::int64_t row = lower_bound(offsets, 0, rows, first + 1) - 1;
        std::int64_t row_end = offsets[row + 1];
        for (std::int64_t k = first + i % threads; k < min(end, first + span); k += threads) {
          if (k >= row_end) {
            row = gallop_to_row(offsets, rows, row + 1, k);
            row_end = offsets[row + 1];
          }
          body(row, k);
        }
      });
}

template <class Space, class Body>
void for_each_entry(const char* op, const AnyPattern<Space>& A, Body body) {
  for_each_entry(op, A.space, A.offsets, A.rows, 0, A.entries(), body);
}

/// Whether `test(row, k)` holds for any entry. Waits.
template <class Space, class Test>
bool any_entry(const char* op, const AnyPattern<Space>& A, Test test) {
  Vector<int, Space> flag(A.space, 1);
  int* found = flag.data();
  for_each_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        if (test(row, k) && atomic_read(found) == 0) weft::atomic_max(found, 1);
      });
  return fetch(flag.view(), 0) != 0;
}

/// For a square, canonical pattern. Waits.
template <class Space>
bool has_symmetric_pattern(const char* op, const AnyPattern<Space>& A) {
  return !any_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        return index_of_entry(A, A.columns[k], row) < 0;
      });
}

/// For each entry, how many earlier ones pass `test(row, k)`: an exclusive scan. Waits.
template <class Space, class Test>
Offsets<Space> rank_entries(const char* op, const AnyPattern<Space>& A, Test test) {
  Vector<std::int64_t, Space> ranks(A.space, A.entries() + 1);
  std::int64_t* passes = ranks.data();
  for_each_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) { passes[k] = test(row, k) ? 1 : 0; });
  return offsets_in_place(std::move(ranks));
}

/// Stream compaction: the entries that passed the test of `rank_entries`, in their order.
template <class Space>
DerivedPattern<Space> compact(const char* op, const AnyPattern<Space>& A,
                              const Offsets<Space>& kept) {
  DerivedPattern<Space> out{{A.space, A.rows, A.cols, kept.total},
                            {A.space, kept.total, A.entries()}};
  const std::int64_t* rank = kept.starts.data();
  const auto offsets = out.pattern.offsets.out(), columns = out.pattern.columns.out(),
             origins = out.origins.out();
  Backend<Space>::for_each(
      op, A.space, max(A.entries(), A.rows + 1), WEFT_LAMBDA(std::int64_t i) {
        if (i <= A.rows) offsets.set(i, rank[A.offsets[i]]);
        if (i >= A.entries() || rank[i] == rank[i + 1]) return;
        columns.set(rank[i], A.columns[i]);
        origins.set(rank[i], i);
      });
  return out;
}

template <class Space, class Test>
DerivedPattern<Space> select(const char* op, const AnyPattern<Space>& A, Test test) {
  return compact(op, A, rank_entries(op, A, test));
}

/// out[i] = index(i)
template <class Space, class Index>
void assign_indices(const char* op, Space space, WritableIndices out, Index index) {
  Backend<Space>::for_each(
      op, space, out.size, WEFT_LAMBDA(std::int64_t i) { out.set(i, index(i)); });
}

template <class Space>
void copy_indices(const char* op, Space space, AnyIndices from, WritableIndices to) {
  assign_indices(op, space, to, ReadFrom{from});
}

/// The array of `from[places[i]]`, none of which may exceed `most`.
template <class Space>
IndexArray<Space> gathered(const char* op, Space space, AnyIndices from, AnyIndices places,
                           std::int64_t most) {
  IndexArray<Space> out(space, places.size, most);
  assign_indices(op, space, out.out(), WEFT_LAMBDA(std::int64_t i) { return from[places[i]]; });
  return out;
}

/// The last position in `list` of each number below `bound`, or -1. Throws ArgumentError if the
/// list has an index outside [0, bound).
template <class Space>
Vector<std::int64_t, Space> last_places(const char* op, Space space, AnyIndices list,
                                        std::int64_t bound) {
  IndexChecks<Space>::below(op, space, list, bound);
  Vector<std::int64_t, Space> places(space, bound, uninitialized);
  fill(places, -1);
  std::int64_t* last = places.data();
  Backend<Space>::for_each(
      op, space, list.size, WEFT_LAMBDA(std::int64_t i) { weft::atomic_max(last + list[i], i); });
  return places;
}

/// Allocates a pattern whose rows have `length(row)` entries, and fills its offsets. The columns
/// and the origins are uninitialised, and the origins can hold indices up to `most`. Waits.
template <class Space, class Length>
DerivedPattern<Space> pattern_with_row_lengths(const char* op, Space space, std::int64_t rows,
                                               std::int64_t cols, std::int64_t most, Length length,
                                               std::optional<EntryLimit> limit = {}) {
  const auto [starts, total] = offsets_from(op, space, rows, length);
  if (limit) limit->check(op, total);
  DerivedPattern<Space> out{{space, rows, cols, total}, {space, total, most}};
  copy_indices(op, space, footprint(starts.view()), out.pattern.offsets.out());
  return out;
}

/// offsets[i] = how many of the `n` sorted keys are less than `i`, as from COO rows to CSR offsets.
/// No key may exceed `offsets.size - 1`.
template <class Space, class Key>
void offsets_of_sorted(const char* op, Space space, const Key* keys, std::int64_t n,
                       WritableIndices offsets) {
  const std::int64_t last = offsets.size - 1;
  // Where the runs are long, a search for each reads far fewer keys.
  if (last < n / 256) {
    return Backend<Space>::for_each(
        op, space, offsets.size,
        WEFT_LAMBDA(std::int64_t i) { offsets.set(i, lower_bound(keys, 0, n, i)); });
  }
  // Each key writes the offsets between the previous key and itself. A long gap would hold one
  // thread up, so each aligned group of offsets that has no key gets a thread of its own. Their
  // searches come first, and so overlap the rest.
  constexpr Key group = 64;
  constexpr int run = 4;  // keys per thread
  const std::int64_t groups = last / group;
  Backend<Space>::for_each(
      op, space, groups + n / run + 1, WEFT_LAMBDA(std::int64_t i) {
        if (i < groups) {
          const std::int64_t below = lower_bound(keys, 0, n, i * group);
          if (below < n && keys[below] < (i + 1) * group) return;
          for (std::int64_t j = i * group; j < (i + 1) * group; ++j) offsets.set(j, below);
          return;
        }
        i -= groups;
        const std::int64_t first = i * run;
        Key own[run];
        WEFT_DETAIL_UNROLL
        for (int k = 0; k < run; ++k)
          own[k] = first + k < n ? keys[first + k] : static_cast<Key>(last);
        Key before = i > 0 ? keys[first - 1] : -1;
        WEFT_DETAIL_UNROLL
        for (int k = 0; k < run; ++k) {
          if (own[k] > before) offsets.set(own[k], first + k);
          for (Key j = own[k] - 1; j > before; --j) {
            if ((j + 1) % group == 0 && j + 1 - group > before)
              j = (before + group) / group * group - 1;
            if (j > before) offsets.set(j, first + k);
          }
          before = own[k];
        }
      });
}

}  // namespace weft::detail
