// The kernels and constants of the operations on CSR matrices that a back end may override.
#pragma once

#include <cstdint>
#include <optional>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/sparse/row_updates.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/primitives/segments.hpp>
#include <weft/sparse/detail/patterns.hpp>

namespace weft::detail {

/// An entry times its element of x. `X` is a pointer where x is contiguous, which saves a multiply.
template <class T, class Stored, class Index, class X>
struct EntryProduct {
  const Index* columns;
  const Stored* values;
  X x;
  Index least = 0;  // the smallest column, which is always safe to gather

  struct Entry {
    Index column;
    Stored value;
  };

  [[nodiscard]] WEFT_HOST_DEVICE Entry fetch(std::int64_t k) const {
    return {read_once(columns + k), read_once(values + k)};
  }
  [[nodiscard]] WEFT_HOST_DEVICE Entry idle() const { return {least, {}}; }
  [[nodiscard]] WEFT_HOST_DEVICE auto follow(Entry entry) const {
    return mul(T(entry.value), x[entry.column]);
  }
  WEFT_HOST_DEVICE auto operator()(std::int64_t k) const { return follow(fetch(k)); }
};

/// The inverse of a `Selection`: each column's new number, or -1.
struct Renumbering {
  Slice slice;
  const std::int64_t* numbers;  // null for the slice itself

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t operator[](std::int64_t column) const {
    if (numbers != nullptr) return numbers[column];
    const std::int64_t past = column - slice.first;
    const std::int64_t number = slice.step == 1 ? past : past / slice.step;
    return past >= 0 && number * slice.step == past && number < slice.count ? number : -1;
  }
};

/// Each back end specialises this, with the members of `GenericSparseKernels`.
template <class Space>
struct SparseKernels;

/// The defaults, whose constants suit a GPU.
template <class Space>
struct GenericSparseKernels {
  /// In `for_each_entry`, one binary search for a row serves `entry_span` entries, which
  /// `entry_threads` neighbouring threads take in turn. Eight threads read a whole sector, and
  /// their stride is short enough that each finds its next entry in a nearby row.
  static constexpr std::int64_t entry_span = 256;
  static constexpr std::int64_t entry_threads = 8;
  /// The terms that `sum_in_order` loads before it adds any.
  static constexpr int loads_in_flight = 4;
  /// The hashes in one term of a pattern's fingerprint.
  static constexpr int fingerprint_run = 1;
  /// The steps along the merge path that a thread of `add` takes.
  static constexpr std::int64_t merge_span = 16;
  /// The most terms that SpGEMM expands at once. They take some 2 GB.
  static constexpr std::int64_t spgemm_batch = 1 << 26;
  /// SpGEMM's `RowProductKernels`, if there are any.
  using RowProduct = void;

  // These sort all the entries at once. They do the work of the `Ops` of their names, beside which
  // they are defined.
  static Grouping<Space> group(const char* op, const Triplets<Space>& triplets);
  template <class T>
  static OwnedCsr<T, Space> assemble(const char* op, const Triplets<Space>& triplets,
                                     VectorView<const T, Space> values);
  template <class T, class Index, class Offset>
  static CsrMatrix<T, Space, Index, Offset> transpose(const char* op,
                                                      CsrView<const T, Space, Index, Offset> A,
                                                      bool conjugate,
                                                      Vector<Offset, Space>* origins);
  static DerivedPattern<Space> part(const char* op, const AnyPattern<Space>& A, Selection rows,
                                    Renumbering columns, EntryLimit limit);

  /// A back end may have a way to `add` some matrices with no count of the result.
  template <class T>
  static std::optional<OwnedCsr<T, Space>> add_in_one_pass(
      const char* /*op*/, Coefficient<T> /*alpha*/, const AnyCsr<T, Space>& /*A*/,
      Coefficient<T> /*beta*/, const AnyCsr<T, Space>& /*B*/, EntryLimit /*limit*/) {
    return std::nullopt;
  }

  /// SpMV, for an A that has entries. `x` is `product.x`, as a view or as a pointer.
  template <class Stored, class Index, class Offset, class X, class T>
  static void multiply(CsrView<const Stored, Space, Index, Offset> A, X x,
                       const Spmv<T, Space>& product, const void* cuts, Index least) {
    Backend<Space>::reduce_segments(
        "spmv", product.y.space(),
        OffsetSegments<Offset>{A.rows(), A.entries(), A.offsets().data(), cuts}, Sum<T>{},
        EntryProduct<T, Stored, Index, X>{A.columns().data(), A.values().data(), x, least},
        UpdateRow<T, Space>{product});
  }

  /// SpMM, for an A that has entries and an X of several columns.
  template <class Stored, class Index, class Offset, class T>
  static void multiply_block(CsrView<const Stored, Space, Index, Offset> A,
                             const Spmm<T, Space>& product) {
    using Part = LineOfColumns<T, Space>;
    const AnySegments rows{A.rows(), A.entries(), 0, footprint(A.offsets())};
    for (Part part{product, 0}; part.first < product.Y.cols(); part.first += Part::width) {
      Backend<Space>::reduce_segments(
          "spmm", product.Y.space(), rows, Sum<typename Part::Sums>{},
          EntryProduct<T, Stored, Index, Part>{A.columns().data(), A.values().data(), part}, part);
    }
  }
};

}  // namespace weft::detail
