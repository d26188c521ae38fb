// A few vectors, given as the columns of a dense matrix or as one vector.
#pragma once

#include <weft/dense/array.hpp>
#include <weft/dense/array_ops.hpp>
#include <weft/dense/copy.hpp>

namespace weft::detail {

template <class X>
concept FewVectors = DenseMatrixLike<X> || VectorLike<X>;

/// The contiguous inputs and outputs of several calls of one operator.
template <class T>
struct ColumnPairs {
  static constexpr int most = 8;

  int count;
  const T* in[most];
  T* out[most];

  /// The row and the column of element `e` of their row-major block.
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t row_of(std::int64_t e) const {
    return count == most ? e / most : e / count;
  }
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t column_of(std::int64_t e) const {
    return e - row_of(e) * count;
  }
};

/// A row-major copy on `space`, converted to `T`. Waits for the source's space.
template <class T, class Space, FewVectors X>
DenseMatrix<T, Space> as_columns(Space space, const X& x) {
  x.space().fence();
  if constexpr (VectorLike<X>) {
    DenseMatrix<T, Space> columns(space, {x.size(), 1}, uninitialized);
    copy(x, columns.flat());
    return columns;
  } else {
    const auto packed = copy_to(space, x, Layout::row_major);
    DenseMatrix<T, Space> columns(space, x.shape(), uninitialized);
    copy(packed.flat(), columns.flat());
    return columns;
  }
}

}  // namespace weft::detail
