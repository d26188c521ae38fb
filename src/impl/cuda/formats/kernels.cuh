// The formats' kernels on CUDA.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/formats/bsr_product.cuh>
#include <weft/impl/cuda/formats/ell_product.cuh>
#include <weft/impl/cuda/formats/gapped_csr.cuh>
#include <weft/impl/cuda/sparse/kernels.cuh>

namespace weft::detail::formats {

template <>
struct FormatKernels<Cuda> {
  template <class T, class Stored, EllLike P>
  static void multiply_ell(const WithValues<Stored, P>& A, const Spmv<T, Cuda>& product) {
    formats::multiply_ell(A, product);
  }

  template <int Size, class T, class Stored>
  static void multiply_bsr(const WithValues<Stored, Bsr>& A, const Spmv<T, Cuda>& product) {
    formats::multiply_bsr<Size>(A, product);
  }

  template <class T, class Stored, class Column, class Offset>
  static void multiply_gapped_csr(const WithValues<Stored, GappedCsr<Column, Offset>>& A,
                                  AnyIndices rows, std::int64_t count, const Spmv<T, Cuda>& product,
                                  ErrorSink errors) {
    formats::multiply_gapped_csr(A, rows, count, product, errors);
  }
};

}  // namespace weft::detail::formats
