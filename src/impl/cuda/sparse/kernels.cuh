// The sparse module's kernels on CUDA. SpMV is the generic segmented reduction.
#pragma once

#include <weft/impl/cuda/primitives/backend.cuh>
#include <weft/impl/cuda/sparse/csr_block_product.cuh>
#include <weft/impl/cuda/sparse/row_product.hpp>
#include <weft/impl/generic/sparse/kernels.hpp>

namespace weft::detail {

template <>
struct SparseKernels<Cuda> : GenericSparseKernels<Cuda> {
  using RowProduct = gpu::RowProduct;

  template <class Stored, class Index, class Offset, class T>
  static void multiply_block(CsrView<const Stored, Cuda, Index, Offset> A,
                             const Spmm<T, Cuda>& product) {
    multiply_csr_block(AnyCsr<Stored, Cuda>(A), product);
  }
};

}  // namespace weft::detail
