// Where a back end may differ in the operations on CSR matrices.
#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/sparse/row_updates.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/primitives/segments.hpp>
#include <weft/sparse/detail/any_csr.hpp>

namespace weft::detail {

/// An entry times its element of x. `X` is a pointer where x is contiguous, which saves a multiply.
template <class T, class Stored, class Index, class X>
struct EntryProduct {
  const Index* columns;
  const Stored* values;
  X x;
  Index least = 0;  // of the columns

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

/// Has the members of `GenericSparseKernels`.
template <class Space>
struct SparseKernels;

/// Its constants suit a GPU.
template <class Space>
struct GenericSparseKernels {
  /// In `for_each_entry`, one search for a row serves `entry_span` entries, which
  /// `entry_threads` neighbouring threads take in turn. Eight fill a sector, and then find their
  /// next entries in rows that are near.
  static constexpr std::int64_t entry_span = 256;
  static constexpr std::int64_t entry_threads = 8;
  /// The terms that `sum_in_order` loads before it adds any.
  static constexpr int loads_in_flight = 4;
  /// The terms that SpGEMM expands at once. They take some 2 GB, and hide the launches.
  static constexpr std::int64_t spgemm_batch = 1 << 26;

  /// For an A with entries. `x` is the product's, as a view or a pointer.
  template <class Stored, class Index, class Offset, class X, class T>
  static void multiply(CsrView<const Stored, Space, Index, Offset> A, X x,
                       const Spmv<T, Space>& product, const void* cuts, Index least) {
    Backend<Space>::reduce_segments(
        "spmv", product.y.space(),
        OffsetSegments<Offset>{A.rows(), A.entries(), A.offsets().data(), cuts}, Sum<T>{},
        EntryProduct<T, Stored, Index, X>{A.columns().data(), A.values().data(), x, least},
        UpdateRow<T, Space>{product});
  }

  /// For an A with entries, and several columns.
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
