// What a back end supplies to the batched module.
#pragma once

#include <cstdint>

#include <weft/batched/detail/batch.hpp>
#include <weft/impl/generic/batched/multiply.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail {

/// Each back end specialises this. It has the members of `GenericBatchedKernels`, and:
///
///   run(op, space, count, task)     `task(team)` for each system, as tasks.hpp describes
///   leaf_products(op, space, job)   the sums of a `LeafProducts`
template <class Space>
struct BatchedKernels;

namespace batched {

/// X' Y over each leaf of `rows` rows. In a leaf, lane l starts from zero, and adds the terms of
/// rows l, l + `lanes`, and so on by `mul_add`. The lanes are then joined as a binary tree.
template <class T>
struct LeafProducts {
  // A leaf of both blocks fits an L2 cache.
  static constexpr int rows = 2048;
  // They fill a CPU's widest register. With more, a GPU's registers couldn't hold 32 x 32 sums.
  static constexpr int lanes = 64 / sizeof(RealOf<T>);

  StridedMatrix<const T> X;
  StridedMatrix<const T> Y;
  T* sums;  // of X.cols x Y.cols x leaves, row-major

  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t leaves() const { return div_up(X.rows, rows); }
  [[nodiscard]] WEFT_HOST_DEVICE int length(std::int64_t leaf) const {
    return static_cast<int>(min(X.rows - leaf * rows, rows));
  }
  [[nodiscard]] WEFT_HOST_DEVICE T& sum(std::int64_t i, std::int64_t j, std::int64_t leaf) const {
    return sums[(i * Y.cols + j) * leaves() + leaf];
  }
};

/// A batch of the blocks of `rows` rows each, from row `first` of X on.
template <class T>
Batch<T> row_blocks(const StridedMatrix<T>& X, std::int64_t first, std::int64_t rows) {
  return {X.at(first, 0),      static_cast<int>(rows), static_cast<int>(X.cols),
          rows * X.row_stride, X.row_stride,           X.col_stride};
}

}  // namespace batched

template <class Space>
struct GenericBatchedKernels {
  /// The product of a tall A and a small B, as a batch of blocks of rows. C may be A.
  template <class T>
  static void linear_combinations(const char* op, Space space, const DenseProduct<T>& product) {
    batched::Batch<const T> shared = batched::row_blocks(product.B, 0, product.B.rows);
    shared.system_stride = 0;
    const auto multiply = [&](std::int64_t first, std::int64_t rows, std::int64_t count) {
      if (rows == 0 || count == 0) return;
      BatchedKernels<Space>::run(
          op, space, count,
          batched::Multiply<T>{product.alpha, batched::row_blocks(product.A, first, rows), shared,
                               product.beta, batched::row_blocks(product.C, first, rows)});
    };
    // Several blocks of 2048 elements fit one multiprocessor of a GPU.
    const std::int64_t n = product.C.rows,
                       rows = max(2048 / max(product.A.cols, product.C.cols), 32);
    multiply(0, rows, n / rows);
    multiply(n - n % rows, n % rows, 1);
  }
};

}  // namespace weft::detail
