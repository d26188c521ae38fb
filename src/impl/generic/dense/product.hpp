#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include <weft/config.hpp>
#include <weft/dense/detail/product.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/impl/generic/dense/blas_form.hpp>
#include <weft/primitives/box.hpp>
#include <weft/impl/serial/dense/product.hpp>
#if WEFT_HAS_CUDA
#include <weft/impl/cuda/vendor/cublas.hpp>
#endif

namespace weft::detail {

// Waking a thread costs about as much as this many of a dense product's multiply-adds.
inline constexpr std::int64_t dense_grain = std::int64_t{1} << 15;

/// Cuts C's longer side into at most `most` shares, and calls `run` on a thread for each. The
/// threads are the space's own, so Serial stays serial and two pools never compete.
template <class T, HostSpace Space, class Run>
void in_shares(Space space, const DenseProduct<T>& product, std::int64_t most, Run run) {
  const bool by_rows = product.C.rows > product.C.cols;
  const std::int64_t length = by_rows ? product.C.rows : product.C.cols;
  const StridedMatrix<const T>& shared = by_rows ? product.B : product.A;
  const std::int64_t grain =
      std::max(div_up(dense_grain, shared.rows * shared.cols), div_up(length, most));
  Backend<Space>::for_ranges(space, length, grain, [&](std::int64_t begin, std::int64_t end) {
    run(by_rows ? product.row_range(begin, end) : product.col_range(begin, end));
  });
}

/// Whether BLAS, whose integers may have 32 bits, can index `M`, both as it is and packed.
template <class T>
bool fits_blas(const StridedMatrix<T>& M) {
  constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
  const bool is_vector = M.rows == 1 || M.cols == 1;  // some count a vector's span in 32 bits too
  return std::max({M.rows, M.cols, M.row_stride, M.col_stride}) <= most &&
         (!is_vector || M.rows * M.row_stride + M.cols * M.col_stride <= most);
}

template <class T, HostSpace Space>
void multiply_dense(const char* op, Space space, const DenseProduct<T>& product) {
  const int callers = serial::blas_callers();
  // Packing the matrix of a gemv would cost more than the product.
  const bool needs_costly_copy = product.C.cols == 1 && !is_blas_input(product.A);
  if (callers == 0 || needs_costly_copy ||
      !(fits_blas(product.A) && fits_blas(product.B) && fits_blas(product.C))) {
    return in_shares(space, product, Backend<Space>::threads(space), serial::blocked_multiply<T>);
  }
  in_blas_form(op, space, product, [&](const DenseProduct<T>& ready) {
    in_shares(space, ready, callers, serial::blas_multiply<T>);
  });
}

#if WEFT_HAS_CUDA
template <class T>
void multiply_dense(const char* op, Cuda space, const DenseProduct<T>& product) {
  in_blas_form(op, space, product,
               [&](const DenseProduct<T>& ready) { gpu::cublas_multiply(op, space, ready); });
}
#endif

/// C = beta * C, which is all that a product of no terms does.
template <class T>
struct ScaleOrClear {
  Coefficient<T> beta;
  T* data;
  Indices<2> strides;

  WEFT_HOST_DEVICE void operator()(const Indices<2>& index) const {
    T& element = data[offset_of(index, strides)];
    element = beta.get() == T{} ? T{} : scaled(beta.get(), element);
  }
};

template <class T, class Space>
void DenseProductOps<T, Space>::multiply(const char* op, Space space, DenseProduct<T> product) {
  const StridedMatrix<T>& C = product.C;
  if (C.rows == 0 || C.cols == 0) return;
  // From here on, C is one column or runs along its columns.
  if (C.cols > 1 && (C.rows == 1 || C.col_stride < C.row_stride)) product = product.transposed();

  if (product.A.cols > 0) return multiply_dense(op, space, product);
  for_each_in_box(op, space, Indices<2>{C.cols, C.rows}, light_box_grain,
                  ScaleOrClear<T>{product.beta, C.data, {C.col_stride, C.row_stride}});
}

}  // namespace weft::detail
