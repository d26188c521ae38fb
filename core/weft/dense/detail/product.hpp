// The operands of gemv and gemm. A vector is a matrix of one column.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/dense/array_view.hpp>
#include <weft/dense/detail/coefficient.hpp>
#include <weft/dense/detail/copy_region.hpp>
#include <weft/dense/vector_view.hpp>

namespace weft::detail {

/// A dense operand with any strides. An axis of extent 1 has the stride 1.
template <class T>
struct StridedMatrix {
  T* data;
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t row_stride;
  std::int64_t col_stride;
  bool conjugated = false;

  [[nodiscard]] WEFT_HOST_DEVICE T* at(std::int64_t i, std::int64_t j) const {
    return data + i * row_stride + j * col_stride;
  }
  [[nodiscard]] WEFT_HOST_DEVICE std::remove_const_t<T> element(std::int64_t i,
                                                                std::int64_t j) const {
    if constexpr (ComplexValue<std::remove_const_t<T>>) {
      if (conjugated) return conj(*at(i, j));
    }
    return *at(i, j);
  }
  [[nodiscard]] StridedMatrix transposed() const {
    return {data, cols, rows, col_stride, row_stride, conjugated};
  }
  [[nodiscard]] StridedMatrix row_range(std::int64_t begin, std::int64_t end) const {
    return {at(begin, 0), end - begin, cols, row_stride, col_stride, conjugated};
  }
  [[nodiscard]] Region region() const {
    Region box = detail::region(data, rows, row_stride);
    box.rank = 2;
    box.axes[1] = {cols, col_stride * box.element_bytes};
    return box;
  }
};

template <class T, class Space>
StridedMatrix<T> strided_matrix(DenseMatrixView<T, Space> A) {
  const auto stride = [&](int axis) {
    return A.size() > 0 && A.extent(axis) > 1 ? A.stride(axis) : 1;
  };
  return {A.data(), A.rows(), A.cols(), stride(0), stride(1)};
}

template <class T, class Space>
StridedMatrix<T> strided_matrix(VectorView<T, Space> x) {
  return {x.data(), x.size(), 1, x.size() > 1 ? x.stride() : 1, 1};
}

template <DenseMatrixLike Matrix>
StridedMatrix<const ValueOf<Matrix>> factor_of(const Matrix& A) {
  return strided_matrix(DenseMatrixView<const ValueOf<Matrix>, SpaceOf<Matrix>>(A.view()));
}

template <class T, class Space>
StridedMatrix<const T> factor_of(const Adjoint<T, Space>& A) {
  StridedMatrix<const T> factor = strided_matrix(A.of).transposed();
  factor.conjugated = ComplexValue<T>;
  return factor;
}

/// A dense matrix, or the `adjoint()` of one.
template <class Matrix>
concept DenseFactor = requires(const Matrix& A) { detail::factor_of(A); };

/// C = alpha * A * B + beta * C
template <class T>
struct DenseProduct {
  Coefficient<T> alpha;
  StridedMatrix<const T> A;
  StridedMatrix<const T> B;
  Coefficient<T> beta;
  StridedMatrix<T> C;

  /// The same work, stated for the transpose of C.
  [[nodiscard]] DenseProduct transposed() const {
    return {alpha, B.transposed(), A.transposed(), beta, C.transposed()};
  }
  /// The work for some rows, or some columns, of C.
  [[nodiscard]] DenseProduct row_range(std::int64_t begin, std::int64_t end) const {
    return {alpha, A.row_range(begin, end), B, beta, C.row_range(begin, end)};
  }
  [[nodiscard]] DenseProduct col_range(std::int64_t begin, std::int64_t end) const {
    return transposed().row_range(begin, end).transposed();
  }
};

template <class T, class Space>
struct DenseProductOps {
  static void multiply(const char* op, Space space, DenseProduct<T> product);
};

/// Each checks that the shapes agree, and that the output overlaps neither input.
void check_gemv(const Region& A, const Region& x, const Region& y);
void check_gemm(const Region& A, const Region& B, const Region& C);

}  // namespace weft::detail
