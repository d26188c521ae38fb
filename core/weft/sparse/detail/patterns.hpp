// The compiled work on CSR patterns that several operations share. Unless it says otherwise, it
// allocates and waits.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/dense/array_view.hpp>
#include <weft/sparse/detail/owned_csr.hpp>

namespace weft::detail {

/// What the indices of triplets say: a CSR pattern, and which triplets make each entry.
template <class Space>
struct Grouping {
  OwnedPattern<Space> pattern;
  IndexArray<Space> order;   // the triplets by row, then column, then place in the input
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
  /// Each entry's triplets, added in input order. It neither allocates nor waits.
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

/// Rows or columns of a matrix: a list of them, or without one a slice.
struct Chosen {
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
  /// A sum of well-mixed words, which tells patterns apart.
  static std::uint64_t fingerprint(const char* op, const Pattern& A);
  /// Refuses the matrix `name` with a StructureError unless it has that fingerprint. It neither
  /// allocates nor waits, so on a device the error is deferred.
  static void expect(const char* op, const char* name, const Pattern& A, std::uint64_t expected);
  /// The entries whose column minus row lies from `lowest` to `highest`.
  static Derived<Space> band(const char* op, const Pattern& A, std::int64_t lowest,
                             std::int64_t highest);
  /// The rows keep the order of A's.
  static Derived<Space> part(const char* op, const Pattern& A, Chosen rows, Chosen columns);
  static Derived<Space> sort_rows(const char* op, const Pattern& A);
  /// Rows that hold A's entries and then B's, or if `merge`, those of two canonical patterns in
  /// order. B's origins come after all of A's.
  static Derived<Space> join(const char* op, const Pattern& A, const Pattern& B, bool merge);
  /// Throws ArgumentError unless the indices are distinct, and below `bound`. Returns the place in
  /// the list of each number below that, or -1.
  static Vector<std::int64_t, Space> invert(const char* op, const char* name, Space space,
                                            AnyIndices list, std::int64_t bound);
};

/// Checks what can be checked without waiting of a matrix that must have a pattern studied earlier.
template <class Matrix, class Space>
void check_pattern_size(const char* op, const char* name, const Matrix& A,
                        const AnyPattern<Space>& studied) {
  if (A.rows() != studied.rows || A.cols() != studied.cols || A.entries() != studied.entries()) {
    fail<DimensionError>(op, ": ", name, " is ", A.rows(), " x ", A.cols(), " with ", A.entries(),
                         " entries, but must be ", studied.rows, " x ", studied.cols, " with ",
                         studied.entries());
  }
}

/// Checks the rest, in order with the work on `space`.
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

/// `use(A)`, or of its canonical copy if it needs one.
template <class T, class Space, class Use>
auto on_canonical(const char* op, const AnyCsr<T, Space>& A, const Use& use) {
  return PatternOps<Space>::is_canonical(op, A) ? use(A) : use(canonical_copy(op, A).view());
}

}  // namespace weft::detail
