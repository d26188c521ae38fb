#pragma once

#include <cstdint>

#include <weft/dense/detail/product.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/dense/kernels.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/primitives/box.hpp>

namespace weft::detail {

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
  // Transpose the product if need be, so that C is a single column or is column-major.
  if (C.cols > 1 && (C.rows == 1 || C.col_stride < C.row_stride)) product = product.transposed();

  if (product.A.cols > 0) return DenseKernels<Space>::multiply(op, space, product);
  Backend<Space>::for_each_in_box(
      op, space, Indices<2>{C.cols, C.rows}, light_box_grain,
      ScaleOrClear<T>{product.beta, C.data, {C.col_stride, C.row_stride}});
}

}  // namespace weft::detail
