// The operands of the batched calls, with their ranks and layouts erased.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <weft/batched/detail/team.hpp>
#include <weft/dense/array_view.hpp>
#include <weft/dense/detail/coefficient.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/detail/product.hpp>

namespace weft::detail::batched {

/// A matrix for each system. A vector is a matrix of one column.
template <class T>
struct Batch {
  T* data = nullptr;
  int rows = 0;
  int cols = 0;
  std::int64_t system_stride = 0;  // 0 if all systems share the matrix
  std::int64_t row_stride = 0;
  std::int64_t col_stride = 0;
  bool conjugated = false;  // for a factor of a product

  [[nodiscard]] WEFT_HOST_DEVICE T* at(std::int64_t system, int i, int j) const {
    return data + system * system_stride + i * row_stride + j * col_stride;
  }
  [[nodiscard]] WEFT_HOST_DEVICE bool is_column_major() const {
    return cols == 1 || (rows > 1 && row_stride < col_stride);
  }
  [[nodiscard]] WEFT_HOST_DEVICE Batch transposed() const {
    return {data, cols, rows, system_stride, col_stride, row_stride, conjugated};
  }
  [[nodiscard]] WEFT_HOST_DEVICE Batch<const T> as_input() const {
    return {data, rows, cols, system_stride, row_stride, col_stride, conjugated};
  }
};

template <class T>
int tile_size(const Batch<T>& batch) {
  return tile_size(batch.rows, batch.cols);
}

/// The adjoint of each matrix of a batch.
template <class T, class Space>
struct Adjoints {
  using value_type = T;
  using space_type = Space;

  [[nodiscard]] Space space() const noexcept { return of.space(); }

  ArrayView<const T, 3, Space> of;  // transposed already
};

/// An operand as the checks see it.
struct Operand {
  const char* name;
  Region region;
  bool is_shared = false;  // it has no axis for the systems
  bool conjugated = false;

  [[nodiscard]] std::int64_t count() const { return region.axes[0].extent; }
  [[nodiscard]] std::int64_t rows() const { return extent(is_shared ? 0 : 1); }
  [[nodiscard]] std::int64_t cols() const { return extent(is_shared ? 1 : 2); }

 private:
  [[nodiscard]] std::int64_t extent(std::size_t axis) const {
    return axis < rank_of(region) ? region.axes[axis].extent : 1;
  }
};

/// An operand with its type. It converts to what the checks take, and to what the kernels take.
template <class T>
struct Typed {
  Operand untyped;

  [[nodiscard]] std::int64_t rows() const { return untyped.rows(); }
  [[nodiscard]] std::int64_t cols() const { return untyped.cols(); }

  operator const Operand&() const { return untyped; }
  operator Batch<T>() const {
    const Region& region = untyped.region;
    const auto stride = [&](std::size_t axis) {
      return axis < rank_of(region) ? region.axes[axis].stride_bytes / region.element_bytes : 1;
    };
    const std::size_t first = untyped.is_shared ? 0 : 1;
    return {reinterpret_cast<T*>(region.data),
            static_cast<int>(rows()),
            static_cast<int>(cols()),
            untyped.is_shared ? 0 : stride(0),
            stride(first),
            stride(first + 1),
            untyped.conjugated};
  }
};

template <class A, int Rank>
concept HasRank = ArrayLike<A> && ViewOf<A>::rank == Rank;

template <class A>
concept Factor = HasRank<A, 3> || DenseFactor<A> ||
                 std::same_as<A, Adjoints<typename A::value_type, typename A::space_type>>;

}  // namespace weft::detail::batched

namespace weft {

/// An `Array` or an `ArrayView` of count x rows x columns, in any layout.
template <class A>
concept MatrixBatch = detail::batched::HasRank<A, 3>;

/// The same of count x n.
template <class A>
concept VectorBatch = detail::batched::HasRank<A, 2>;

/// One right-hand side or solution for each system, or several.
template <class A>
concept ColumnsBatch = MatrixBatch<A> || VectorBatch<A>;

}  // namespace weft
