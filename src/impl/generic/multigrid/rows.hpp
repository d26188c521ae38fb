// A level's matrix, as the set-up's kernels read it: with a thread for each row. On several ranks
// it is square, with empty rows for the ghosts, as distributed/overlap.hpp says.
#pragma once

#include <cstdint>

#include <weft/detail/search.hpp>
#include <weft/impl/generic/distributed/overlap.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/sparse/entries.hpp>
#include <weft/multigrid/detail/hierarchy.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/sparse/detail/owned_csr.hpp>

namespace weft::detail::multigrid {

using distributed::GhostRows;
using distributed::GlobalIndex;
using distributed::Numbering;
using distributed::Overlap;
using distributed::OverlapOps;
using distributed::Ranges;

inline constexpr const char* op = "Multigrid";

/// The numbers from `first` up to `last`, for a range-based loop.
struct Span {
  std::int64_t first;
  std::int64_t last;

  struct Cursor {
    std::int64_t k;

    WEFT_HOST_DEVICE std::int64_t operator*() const { return k; }
    WEFT_HOST_DEVICE void operator++() { ++k; }
    WEFT_HOST_DEVICE bool operator!=(Cursor end) const { return k < end.k; }
  };

  [[nodiscard]] WEFT_HOST_DEVICE Cursor begin() const { return {first}; }
  [[nodiscard]] WEFT_HOST_DEVICE Cursor end() const { return {last}; }
};

/// A canonical pattern with 32-bit columns.
struct RowPattern {
  template <class Space>
  explicit RowPattern(const AnyPattern<Space>& A)
      : offsets(A.offsets), columns(static_cast<const std::int32_t*>(A.columns.data)) {}

  /// The indices of a row's entries.
  [[nodiscard]] WEFT_HOST_DEVICE Span row(std::int64_t i) const {
    return {offsets[i], offsets[i + 1]};
  }

  AnyIndices offsets;
  const std::int32_t* columns;
};

template <class T>
struct Rows : RowPattern {
  template <class Space>
  explicit Rows(const AnyCsr<T, Space>& A) : RowPattern(A), values(A.values) {}

  /// Zero if it isn't stored.
  [[nodiscard]] WEFT_HOST_DEVICE T at(std::int64_t i, std::int64_t j) const {
    const Span entries = row(i);
    const std::int64_t k = lower_bound(columns, entries.first, entries.last, j);
    return k < entries.last && columns[k] == j ? values[k] : T{};
  }

  const T* values;
};

/// `body(i)` for each of `n` rows, or nodes.
template <class Space, class Body>
void each_row(Space space, std::int64_t n, Body body) {
  constexpr std::int64_t worth_a_thread = 256;
  Backend<Space>::for_each(op, space, n, body, worth_a_thread);
}

/// The vector of `value(i)`, where that walks a row.
template <class V, class Space, class Value>
Vector<V, Space> tabulate(Space space, std::int64_t n, Value value) {
  Vector<V, Space> table(space, n, uninitialized);
  V* out = table.data();
  each_row(space, n, WEFT_LAMBDA(std::int64_t i) { out[i] = value(i); });
  return table;
}

/// The values `value(row, k)` on A's pattern.
template <class V, class Space, class Value>
Vector<V, Space> tabulate_entries(const AnyPattern<Space>& A, Value value) {
  Vector<V, Space> table(A.space, A.entries(), uninitialized);
  V* out = table.data();
  constexpr std::int64_t team = min(SparseKernels<Space>::entry_threads, 4);
  const RowPattern pattern(A);
  each_row(
      A.space, A.rows * team, WEFT_LAMBDA(std::int64_t i) {
        const Span entries = pattern.row(i / team);
        for (std::int64_t k = entries.first + i % team; k < entries.last; k += team)
          out[k] = value(i / team, k);
      });
  return table;
}

/// Allocates a pattern whose rows have `length(row)` entries, and fills its offsets. Waits.
template <class Space, class Length>
OwnedPattern<Space> pattern_with_lengths(Space space, std::int64_t rows, std::int64_t cols,
                                         Length length) {
  const auto [starts, total] = offsets_from(op, space, rows, length);
  OwnedPattern<Space> pattern(space, rows, cols, total);
  copy_indices(op, space, footprint(starts.view()), pattern.offsets.out());
  return pattern;
}

template <class Space>
std::int32_t* writable_columns(OwnedPattern<Space>& pattern) {
  return const_cast<std::int32_t*>(static_cast<const std::int32_t*>(pattern.columns.view().data));
}

template <class T, class Space>
std::int64_t bytes_of(const Vector<T, Space>& x) {
  return x.size() * std::int64_t{sizeof(T)};
}
template <class Space>
std::int64_t bytes_of(const IndexArray<Space>& x) {
  return x.size() * x.view().element_bytes;
}
template <class Space>
std::int64_t bytes_of(const OwnedPattern<Space>& A) {
  return bytes_of(A.offsets) + bytes_of(A.columns);
}

}  // namespace weft::detail::multigrid
