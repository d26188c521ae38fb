// TSQR (Demmel, Grigori, Hoemmen and Langou, 2012). Each block of rows is factorised by itself, the
// stack of their triangles is orthonormalised in turn, and its Q then multiplies the blocks'. All
// steps are Householder's, so Q is orthonormal however dependent the columns are.
#pragma once

#include <cstdint>

#include <weft/batched/detail/ops.hpp>
#include <weft/dense/array_view.hpp>
#include <weft/impl/generic/batched/checks.hpp>
#include <weft/impl/generic/batched/kernels.hpp>
#include <weft/impl/generic/batched/tasks.hpp>

namespace weft::detail {

namespace batched {

template <class T, class Space>
void tall_qr(const char* op, Space space, const StridedMatrix<T>& X, Batch<T> R) {
  const std::int64_t n = X.rows, p = X.cols, rows = max(4 * p, 64), blocks = n / rows;
  if (blocks < 2) {
    const Batch<T> whole = row_blocks(X, 0, n);
    return BatchedKernels<Space>::run(op, space, 1, Qr<T>{whole.as_input(), whole, R});
  }
  const Buffer<T, Space> memory(op, space, blocks * p * p);
  const StridedMatrix<T> stack{memory.data(), blocks * p, p, p, 1};
  // The last block also takes the rows that are left over.
  const auto each_block = [&](const auto& task_for) {
    const std::int64_t last = blocks - 1;
    BatchedKernels<Space>::run(op, space, last,
                               task_for(row_blocks(X, 0, rows), row_blocks(stack, 0, p)));
    BatchedKernels<Space>::run(
        op, space, 1,
        task_for(row_blocks(X, last * rows, n - last * rows), row_blocks(stack, last * p, p)));
  };
  each_block([](Batch<T> block, Batch<T> part) { return Qr<T>{block.as_input(), block, part}; });
  tall_qr(op, space, stack, R);
  each_block([](Batch<T> block, Batch<T> part) {
    return Multiply<T>{{T{1}}, block.as_input(), part.as_input(), {T{}}, block};
  });
}

}  // namespace batched

template <class T, class Space>
void TallOps<T, Space>::orthonormalise(Out X, const Out* R) {
  const char* op = "orthonormalise";
  batched::check_block(op, "X", region_of(X), X.rows(), X.cols());
  if (X.rows() < X.cols()) {
    fail<DimensionError>(op, ": X is ", X.rows(), " x ", X.cols(),
                         ", but needs at least as many rows as columns");
  }
  batched::Batch<T> upper;
  if (R != nullptr) {
    batched::check_block(op, "R", region_of(*R), X.cols(), X.cols());
    check_disjoint(op, "X", region_of(X), "R", region_of(*R));
    upper = batched::row_blocks(strided_matrix(*R), 0, X.cols());
  }
  if (X.cols() > 0) batched::tall_qr(op, X.space(), strided_matrix(X), upper);
}

}  // namespace weft::detail
