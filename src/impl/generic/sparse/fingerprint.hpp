// The 64-bit hash by which a plan recognises a pattern.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/detail/hash.hpp>
#include <weft/impl/generic/sparse/kernels.hpp>
#include <weft/space/detail/await.hpp>
#include <weft/space/detail/deferred_error.hpp>
#include <weft/sparse/detail/patterns.hpp>

namespace weft::detail {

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

}  // namespace weft::detail
