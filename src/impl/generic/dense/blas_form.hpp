// Restates a dense product in the terms of BLAS and cuBLAS: column-major matrices, each with a
// leading dimension, and the inputs perhaps transposed.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/dense/detail/copy_region.hpp>
#include <weft/dense/detail/product.hpp>
#include <weft/space/detail/buffer.hpp>

namespace weft::detail {

/// Whether each column is contiguous, and ends before the next begins.
template <class T>
bool is_by_columns(const StridedMatrix<T>& M) {
  return (M.rows == 1 || M.row_stride == 1) && (M.cols == 1 || M.col_stride >= M.rows);
}

/// cuBLAS wants a complex number aligned to its whole size, twice what `Complex` asks.
template <class T>
bool is_aligned(const StridedMatrix<T>& M) {
  return reinterpret_cast<std::uintptr_t>(M.data) % sizeof(T) == 0;
}

/// Whether BLAS can read `M` without a copy. It conjugates only a matrix that it also transposes.
template <class T>
bool is_blas_input(const StridedMatrix<T>& M) {
  return is_aligned(M) && (is_by_columns(M.transposed()) || (is_by_columns(M) && !M.conjugated));
}

/// Whether gemv can stand in for gemm. Its vectors may have any stride.
template <class T>
bool is_gemv(const DenseProduct<T>& product) {
  return product.C.cols == 1 && !product.B.conjugated;
}

enum class BlasOp : std::uint8_t { none, transpose, adjoint };

/// A column-major matrix as it is stored, and the `op` that turns it into the operand.
struct BlasMatrix {
  BlasOp op;
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t leading;
};

template <class T>
BlasMatrix blas_matrix(const StridedMatrix<T>& M) {
  const bool plain = is_by_columns(M) && !M.conjugated;
  const StridedMatrix<T> stored = plain ? M : M.transposed();
  const BlasOp turn = M.conjugated ? BlasOp::adjoint : BlasOp::transpose;
  return {plain ? BlasOp::none : turn, stored.rows, stored.cols,
          stored.cols == 1 ? stored.rows : stored.col_stride};
}

/// Storage for a packed copy of one operand, if it needs one.
template <class T, class Space>
class PackedMatrix {
 public:
  PackedMatrix(const char* op, Space space) : op_(op), storage_(space) {}

  /// Returns a column-major copy of `M`.
  template <class U>
  StridedMatrix<U> take(const StridedMatrix<U>& M) {
    storage_ = Buffer<T, Space>(op_, storage_.space(), M.rows * M.cols);
    const StridedMatrix<U> packed{storage_.data(),          M.rows,      M.cols, 1,
                                  M.cols == 1 ? 1 : M.rows, M.conjugated};
    RegionOps<Space>::copy(storage_.space(), M.region(), packed.region());
    return packed;
  }

  /// `M`, or a copy that BLAS can read. The copy is row-major, which works whether or not it
  /// is conjugated.
  StridedMatrix<const T> as_input(const StridedMatrix<const T>& M) {
    return is_blas_input(M) ? M : take(M.transposed()).transposed();
  }

 private:
  const char* op_;
  Buffer<T, Space> storage_;
};

/// Calls `run` with a product that BLAS can take, and that has the effect of the one given.
template <class T, class Space, class Run>
void in_blas_form(const char* op, Space space, DenseProduct<T> product, Run run) {
  // gemv can't conjugate without transposing, but a gemm with one row does so with no copy.
  if (product.C.cols == 1 && product.A.conjugated && !is_by_columns(product.A.transposed())) {
    product = product.transposed();
  }
  const StridedMatrix<T> result = product.C;
  const bool in_place = is_aligned(result) && (is_by_columns(result) || is_gemv(product));
  PackedMatrix<T, Space> A(op, space), B(op, space), C(op, space);
  product.A = A.as_input(product.A);
  product.B = B.as_input(product.B);
  if (!in_place) product.C = C.take(result);
  run(product);
  if (!in_place) RegionOps<Space>::copy(space, product.C.region(), result.region());
}

}  // namespace weft::detail
