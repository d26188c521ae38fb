#pragma once

#include <cstdint>

#include <weft/sparse/detail/any_csr.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/dense/detail/fold_templates.hpp>
#include <weft/impl/generic/sparse/row_updates.hpp>
#include <weft/primitives/segments.hpp>
#include <weft/impl/serial/sparse/csr_product.hpp>
#include <weft/sparse/csr_view.hpp>
#include <weft/sparse/spmv.hpp>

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

template <class T, class Space, class Index, class Offset, class Stored>
void CsrProductOps<T, Space, Index, Offset, Stored>::spmv(View A, const Spmv<T, Space>& product,
                                                          const void* cuts, Index least) {
  if (A.entries() == 0) return multiply_by_nothing(product);
  const auto run = [&]<class X>(X x) {
    Backend<Space>::reduce_segments(
        "spmv", product.y.space(),
        OffsetSegments<Offset>{A.rows(), A.entries(), A.offsets().data(), cuts}, Sum<T>{},
        EntryProduct<T, Stored, Index, X>{A.columns().data(), A.values().data(), x, least},
        UpdateRow<T, Space>{product});
  };
  // Each kernel is slow to compile, so only the usual types get one of their own for a pointer.
  if constexpr (HostSpace<Space> && sizeof(Index) == 4 && Real<T>) {
    const EntryProduct<T, Stored, Index, const T*> term{A.columns().data(), A.values().data(),
                                                        product.x.data()};
    if (product.x.stride() == 1) return serial::multiply_csr(A, term, product);
  } else if constexpr (sizeof(Index) == 4 && Real<T>) {
    if (product.x.stride() == 1) return run(product.x.data());
  }
  run(product.x);
}

template <class T, class Space, class Index, class Offset, class Stored>
void CsrProductOps<T, Space, Index, Offset, Stored>::spmm(View A, const Spmm<T, Space>& product) {
  const AnyCsr<Stored, Space> any(A);
  if (A.entries() == 0 || product.Y.cols() == 1) {
    for (std::int64_t j = 0; j < product.Y.cols(); ++j) spmv(A, product.column(j));
  } else if constexpr (!CudaSpace<Space>) {
    using Part = LineOfColumns<T, Space>;
    for (Part part{product, 0}; part.first < product.Y.cols(); part.first += Part::width) {
      Backend<Space>::reduce_segments(
          "spmm", product.Y.space(), AnySegments{A.rows(), A.entries(), 0, any.offsets},
          Sum<typename Part::Sums>{},
          EntryProduct<T, Stored, Index, Part>{A.columns().data(), A.values().data(), part}, part);
    }
  } else {
    multiply_csr_block(any, product);
  }
}

}  // namespace weft::detail
