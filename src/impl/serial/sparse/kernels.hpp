// The CSR kernels of both host spaces.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include <weft/impl/generic/sparse/kernels.hpp>
#include <weft/impl/serial/sparse/csr_product.hpp>
#include <weft/impl/serial/sparse/row_product.hpp>

namespace weft::detail {

template <HostSpace Space>
struct SparseKernels<Space> : GenericSparseKernels<Space> {
  static constexpr std::int64_t entry_span = 4096;
  static constexpr std::int64_t entry_threads = 1;
  static constexpr int loads_in_flight = 1;
  static constexpr int fingerprint_run = 16;
  static constexpr std::int64_t merge_span = 1 << 14;
  static constexpr std::int64_t spgemm_batch = 1 << 17;  // stays in the cache
  using RowProduct = serial::RowProduct<Space>;

  // These go row by row, in triplets.hpp, transpose.hpp, part.hpp and add.hpp.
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
  template <class T>
  static std::optional<OwnedCsr<T, Space>> add_in_one_pass(const char* op, Coefficient<T> alpha,
                                                           const AnyCsr<T, Space>& A,
                                                           Coefficient<T> beta,
                                                           const AnyCsr<T, Space>& B,
                                                           EntryLimit limit);

  template <class Stored, class Index, class Offset, class X, class T>
  static void multiply(CsrView<const Stored, Space, Index, Offset> A, X x,
                       const Spmv<T, Space>& product, [[maybe_unused]] const void* cuts,
                       [[maybe_unused]] Index least) {
    if constexpr (std::is_pointer_v<X>) {
      const EntryProduct<T, Stored, Index, X> term{A.columns().data(), A.values().data(), x};
      Backend<Space>::reduce_segments(
          "spmv", product.y.space(),
          OffsetSegments<Offset>{A.rows(), A.entries(), A.offsets().data()}, Sum<T>{},
          serial::RowLoop(term, min(A.entries() / max(A.rows(), 1), 64)),
          UpdateHostRow<T, Space>(product));
    } else {
      GenericSparseKernels<Space>::multiply(A, x.on(Serial{}), product, cuts, least);
    }
  }
};

}  // namespace weft::detail
