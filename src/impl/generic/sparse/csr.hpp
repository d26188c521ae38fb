// Dispatches the CSR products to the back end's `SparseKernels`.
#pragma once

#include <cstdint>

#include <weft/impl/generic/sparse/kernels.hpp>
#include <weft/impl/generic/sparse/row_updates.hpp>
#include <weft/sparse/csr_view.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft::detail {

template <class T, class Space, class Index, class Offset, class Stored>
void CsrProductOps<T, Space, Index, Offset, Stored>::spmv(View A, const Spmv<T, Space>& product,
                                                          const void* cuts, Index least) {
  if (A.entries() == 0) return multiply_empty(product);
  using Kernels = SparseKernels<Space>;
  // Each kernel is slow to compile, so only real values with 32-bit columns get a second one for a
  // contiguous x.
  if constexpr (sizeof(Index) == 4 && Real<T>) {
    if (product.x.stride() == 1)
      return Kernels::multiply(A, product.x.data(), product, cuts, least);
  }
  Kernels::multiply(A, product.x, product, cuts, least);
}

template <class T, class Space, class Index, class Offset, class Stored>
void CsrProductOps<T, Space, Index, Offset, Stored>::spmm(View A, const Spmm<T, Space>& product) {
  if (A.entries() == 0 || product.Y.cols() == 1) {
    for (std::int64_t j = 0; j < product.Y.cols(); ++j) spmv(A, product.column(j));
  } else {
    SparseKernels<Space>::multiply_block(A, product);
  }
}

}  // namespace weft::detail
