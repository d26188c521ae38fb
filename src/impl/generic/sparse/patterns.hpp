#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/dense/detail/index_checks.hpp>
#include <weft/detail/hash.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/impl/generic/sparse/kernels.hpp>
#include <weft/space/detail/deferred_error.hpp>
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

/// A fingerprint is a sum of hashes, each of a few columns or, after those, of a few offsets. A
/// term adds `Run` of them, which doesn't change the sum.
template <class Index, class Offset, int Run>
struct FingerprintTerm {
  // Indices per hash, which share its cost. With more, a warp's loads would spread over
  // too many cache lines. It is the same on every space, since a distributed matrix compares
  // fingerprints across them.
  static constexpr int width = 4;

  const Index* columns;
  std::int64_t column_count;
  const Offset* offsets;
  std::int64_t offset_count;

  [[nodiscard]] std::int64_t count() const {
    return div_up(column_count, Run * width) + div_up(offset_count, Run * width);
  }

  WEFT_HOST_DEVICE std::uint64_t operator()(std::int64_t i) const {
    const std::int64_t column_terms = div_up(column_count, Run * width);
    return i < column_terms
               ? sum(columns, i * Run, column_count, 0)
               : sum(offsets, (i - column_terms) * Run, offset_count, div_up(column_count, width));
  }

  /// Adds the hashes of the groups from `first`, which are numbered from `origin`.
  template <class I>
  WEFT_HOST_DEVICE static std::uint64_t sum(const I* indices, std::int64_t first,
                                            std::int64_t count, std::int64_t origin) {
    std::uint64_t total = 0;
    const auto take = [&](std::int64_t group, std::int64_t end) {
      const std::uint64_t word = hash(origin + group, pack(indices, group * width, end));
      total += word ^ word >> 32;
    };
    if (Run > 1 && (first + Run) * width <= count) {
      for (int k = 0; k < Run; ++k) take(first + k, (first + k + 1) * width);
    } else {
      for (int k = 0; k < Run && (first + k) * width < count; ++k) take(first + k, count);
    }
    return total;
  }

  /// Packs up to `width` indices into one word. Pairs of them are the digits of a number in an odd
  /// base, modulo 2^64.
  template <class I>
  WEFT_HOST_DEVICE static std::int64_t pack(const I* indices, std::int64_t first,
                                            std::int64_t count) {
    std::uint64_t word = 0;
    const auto take = [&](std::uint64_t low, std::uint64_t high) {
      word = word * 0xbf58476d1ce4e5b9 + (low ^ high << 32 ^ high >> 32);
    };
    const auto at = [&](std::int64_t k) {
      return static_cast<std::make_unsigned_t<I>>(indices[k]);
    };
    if (first + width <= count) {
      WEFT_DETAIL_UNROLL
      for (int k = 0; k < width; k += 2) take(at(first + k), at(first + k + 1));
    } else {
      for (std::int64_t k = first; k < count; ++k) take(at(k), 0);
    }
    return static_cast<std::int64_t>(word);
  }
};

/// Stores a fingerprint in `result`. If that is null, it reports `mismatch` unless the fingerprint
/// is `expected`.
struct FinishFingerprint {
  std::uint64_t* result;
  std::uint64_t expected = 0;
  BadInput mismatch{};
  ErrorSink errors{};

  WEFT_HOST_DEVICE void operator()(std::uint64_t sum) const {
    if (result != nullptr) {
      *result = sum;
    } else if (sum != expected) {
      errors.report(mismatch);
    }
  }
};

template <class Index, class Offset, class Space>
void queue_fingerprint_in(const char* op, const AnyPattern<Space>& A, FinishFingerprint finish) {
  const FingerprintTerm<Index, Offset, SparseKernels<Space>::fingerprint_run> term{
      static_cast<const Index*>(A.columns.data), A.entries(),
      static_cast<const Offset*>(A.offsets.data), A.offsets.size};
  Backend<Space>::reduce(op, A.space, term.count(), Sum<std::uint64_t>{}, term, finish);
}

template <class Space>
void queue_fingerprint(const char* op, const AnyPattern<Space>& A, FinishFingerprint finish) {
  if (A.columns.element_bytes == 8)
    return queue_fingerprint_in<std::int64_t, std::int64_t>(op, A, finish);
  if (A.offsets.element_bytes == 8)
    return queue_fingerprint_in<std::int32_t, std::int64_t>(op, A, finish);
  queue_fingerprint_in<std::int32_t, std::int32_t>(op, A, finish);
}

template <class Space>
std::uint64_t PatternOps<Space>::fingerprint(const char* op, const Pattern& A) {
  return await<std::uint64_t>(A.space,
                              [&](std::uint64_t* sum) { queue_fingerprint(op, A, {sum}); });
}

template <class Space>
void PatternOps<Space>::expect(const char* op, const char* name, const Pattern& A,
                               std::uint64_t expected) {
  const BadInput mismatch{.kind = BadInput::Kind::pattern, .name = name};
  if constexpr (Backend<Space>::is_synchronous) {
    if (fingerprint(op, A) != expected) fail_input(op, mismatch);
  } else {
    const ErrorWatch<Space> watch(op, A.space);
    queue_fingerprint(op, A, {nullptr, expected, mismatch, watch.sink()});
  }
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
DerivedPattern<Space> PatternOps<Space>::part(const char* op, const Pattern& A, Selection rows,
                                              Selection columns) {
  if (rows.list.size > 0) IndexChecks<Space>::below(op, A.space, rows.list, A.rows);
  const auto places = invert(op, "columns", A.space, columns.list, A.cols);
  const std::int64_t* place_of = places.data();
  const Slice slice = columns.slice;

  // First copy the selected rows whole, with -1 for each column that isn't selected.
  auto whole = pattern_with_row_lengths(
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
DerivedPattern<Space> PatternOps<Space>::sort_rows(const char* op, const Pattern& A) {
  auto order =
      GroupOps<Space>::group(op, A.space, A.rows, A.cols, row_indices(op, A).view(), A.columns)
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
