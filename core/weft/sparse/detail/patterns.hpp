// The compiled functions on CSR patterns that several operations share. Each allocates and waits,
// unless it says otherwise. A pattern is canonical if its rows are sorted and have no duplicates.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/dense/array_view.hpp>
#include <weft/sparse/detail/entry_limit.hpp>
#include <weft/sparse/detail/owned_csr.hpp>

namespace weft::detail {

/// The positions of the triplets of a `rows` x `cols` matrix. One with a negative index is skipped.
template <class Space>
struct Triplets {
  Space space;
  std::int64_t rows;
  std::int64_t cols;
  AnyIndices row_of;
  AnyIndices column_of;

  [[nodiscard]] std::int64_t size() const { return row_of.size; }
  /// Whether 32 bits hold every index, and can count the triplets.
  [[nodiscard]] bool is_narrow() const {
    return max(max(rows, cols), size()) <= highest<std::int32_t>;
  }
};

/// Triplets grouped by (row, column): a CSR pattern, and which triplets add up to each entry.
template <class Space>
struct Grouping {
  OwnedPattern<Space> pattern;
  IndexArray<Space> order;   // the triplets, sorted by row, column and input position
  IndexArray<Space> starts;  // where each entry's triplets begin in `order`
};

template <class Space>
struct GroupOps {
  /// Throws StructureError for a triplet past the shape.
  static Grouping<Space> group(const char* op, const Triplets<Space>& triplets);
};

template <class T, class Space>
struct GroupSumOps {
  /// Adds up each entry's triplets in input order. It neither allocates nor waits.
  static void sum(const char* op, const Grouping<Space>& groups, VectorView<const T, Space> values,
                  VectorView<T, Space> sums);
  /// `group` and `sum` at once.
  static OwnedCsr<T, Space> assemble(const char* op, const Triplets<Space>& triplets,
                                     VectorView<const T, Space> values);
};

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
  /// The submatrix of those rows and columns. Its rows are sorted, and duplicates keep their order.
  static DerivedPattern<Space> part(const char* op, const Pattern& A, Selection rows,
                                    Selection columns, EntryLimit limit);
  static DerivedPattern<Space> sort_rows(const char* op, const Pattern& A);
  /// Concatenates each row of A with that of B. With `merge`, both must be canonical, and the rows
  /// are merged by column instead. The origins count A's entries first, and then B's.
  static DerivedPattern<Space> join(const char* op, const Pattern& A, const Pattern& B, bool merge);
  /// The inverse of `list`: the position in it of each number below `bound`, or -1. Throws
  /// ArgumentError unless the indices are distinct, and below `bound`.
  static Vector<std::int64_t, Space> invert(const char* op, const char* name, Space space,
                                            AnyIndices list, std::int64_t bound);
};

template <class T, class Space>
OwnedCsr<T, Space> owned_copy(const char* op, const AnyCsr<T, Space>& A) {
  return {PatternOps<Space>::copy(op, A), copy_to(A.space, A.all_values())};
}

/// `A` with sorted rows and no duplicates.
template <class T, class Space>
OwnedCsr<T, Space> canonical_copy(const char* op, const AnyCsr<T, Space>& A) {
  const auto rows = PatternOps<Space>::row_indices(op, A);
  return GroupSumOps<T, Space>::assemble(op, {A.space, A.rows, A.cols, rows.view(), A.columns},
                                         A.all_values());
}

/// Returns `use(A)` if `A` is canonical, and otherwise `use` of a canonical copy.
template <class T, class Space, class Use>
auto on_canonical(const char* op, const AnyCsr<T, Space>& A, const Use& use) {
  return PatternOps<Space>::is_canonical(op, A) ? use(A) : use(canonical_copy(op, A).view());
}

}  // namespace weft::detail
