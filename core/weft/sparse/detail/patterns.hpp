// The compiled functions on CSR patterns that several operations share. Each allocates and waits,
// unless it says otherwise. A pattern is canonical if its rows are sorted and have no duplicates.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/dense/array_view.hpp>
#include <weft/sparse/detail/owned_csr.hpp>

namespace weft::detail {

/// Triplets grouped by (row, column): a CSR pattern, and which triplets add up to each entry.
template <class Space>
struct Grouping {
  OwnedPattern<Space> pattern;
  IndexArray<Space> order;   // the triplets, sorted by row, column and input position
  IndexArray<Space> starts;  // where each entry's triplets begin in `order`
};

template <class Space>
struct GroupOps {
  /// Skips triplets with a negative index, and throws StructureError for one past the shape.
  static Grouping<Space> group(const char* op, Space space, std::int64_t rows, std::int64_t cols,
                               AnyIndices row_of, AnyIndices column_of);
};

template <class T, class Space>
struct GroupSumOps {
  /// Adds up each entry's triplets in input order. It neither allocates nor waits.
  static void sum(const char* op, const Grouping<Space>& groups, VectorView<const T, Space> values,
                  VectorView<T, Space> sums);
};

template <class T, class Space>
OwnedCsr<T, Space> sum_groups(const char* op, Grouping<Space> groups,
                              VectorView<const T, Space> values) {
  Vector<T, Space> sums(values.space(), groups.pattern.columns.size(), uninitialized);
  GroupSumOps<T, Space>::sum(op, groups, values, sums);
  return {std::move(groups.pattern), std::move(sums)};
}

/// A selection of rows or columns: `list` if it isn't empty, and otherwise `slice`.
struct Selection {
  Slice slice;
  AnyIndices list{};

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t operator[](std::int64_t i) const {
    return list.size > 0 ? list[i] : slice.first + i * slice.step;
  }
};

template <class Space>
struct PatternOps {
  using Pattern = AnyPattern<Space>;

  static OwnedPattern<Space> copy(const char* op, const Pattern& A);
  static IndexArray<Space> row_indices(const char* op, const Pattern& A);
  static Vector<std::int64_t, Space> row_lengths(const char* op, const Pattern& A);
  /// Whether each row's columns rise, with no duplicates.
  static bool is_canonical(const char* op, const Pattern& A);
  static bool equal(const char* op, const Pattern& A, const Pattern& B);
  /// A 64-bit hash of the offsets and columns.
  static std::uint64_t fingerprint(const char* op, const Pattern& A);
  /// Throws StructureError unless A's fingerprint is `expected`. `name` is A's name in the message.
  /// It neither allocates nor waits, so on a device the error is deferred.
  static void expect(const char* op, const char* name, const Pattern& A, std::uint64_t expected);
  /// The entries whose column minus row lies from `lowest` to `highest`.
  static DerivedPattern<Space> band(const char* op, const Pattern& A, std::int64_t lowest,
                                    std::int64_t highest);
  /// The submatrix of those rows and columns. Within a row, the entries keep their order in A.
  static DerivedPattern<Space> part(const char* op, const Pattern& A, Selection rows,
                                    Selection columns);
  static DerivedPattern<Space> sort_rows(const char* op, const Pattern& A);
  /// Concatenates each row of A with that of B. With `merge`, both must be canonical, and the rows
  /// are merged by column instead. The origins count A's entries first, and then B's.
  static DerivedPattern<Space> join(const char* op, const Pattern& A, const Pattern& B, bool merge);
  /// The inverse of `list`: the position in it of each number below `bound`, or -1. Throws
  /// ArgumentError unless the indices are distinct, and below `bound`.
  static Vector<std::int64_t, Space> invert(const char* op, const char* name, Space space,
                                            AnyIndices list, std::int64_t bound);
};

/// Checks that `A` has the shape and the entry count of a pattern that a plan analysed.
/// Doesn't wait.
template <class Matrix, class Space>
void check_pattern_size(const char* op, const char* name, const Matrix& A,
                        const AnyPattern<Space>& studied) {
  if (A.rows() != studied.rows || A.cols() != studied.cols || A.entries() != studied.entries()) {
    fail<DimensionError>(op, ": ", name, " is ", A.rows(), " x ", A.cols(), " with ", A.entries(),
                         " entries, but must be ", studied.rows, " x ", studied.cols, " with ",
                         studied.entries());
  }
}

/// Checks that A's offsets and columns have that fingerprint. The check is queued on `space`.
template <class Matrix, class Space>
void check_pattern(const char* op, const char* name, Space space, const Matrix& A,
                   std::uint64_t fingerprint) {
  if (A.entries() == 0) return;  // such patterns of one shape are all alike
  PatternOps<Space>::expect(
      op, name, {space, A.rows(), A.cols(), footprint(A.offsets()), footprint(A.columns())},
      fingerprint);
}

template <class T, class Space>
OwnedCsr<T, Space> owned_copy(const char* op, const AnyCsr<T, Space>& A) {
  return {PatternOps<Space>::copy(op, A), copy_to(A.space, A.all_values())};
}

/// `A` with sorted rows and no duplicates.
template <class T, class Space>
OwnedCsr<T, Space> canonical_copy(const char* op, const AnyCsr<T, Space>& A) {
  const auto rows = PatternOps<Space>::row_indices(op, A);
  return sum_groups(op, GroupOps<Space>::group(op, A.space, A.rows, A.cols, rows.view(), A.columns),
                    A.all_values());
}

/// Returns `use(A)` if `A` is canonical, and otherwise `use` of a canonical copy.
template <class T, class Space, class Use>
auto on_canonical(const char* op, const AnyCsr<T, Space>& A, const Use& use) {
  return PatternOps<Space>::is_canonical(op, A) ? use(A) : use(canonical_copy(op, A).view());
}

}  // namespace weft::detail
