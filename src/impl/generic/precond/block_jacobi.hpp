// Inverts the diagonal blocks of `BlockJacobi`, and applies them.
#pragma once

#include <cstdint>

#include <weft/batched/factorisations.hpp>
#include <weft/dense/array.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/precond/pivots.hpp>
#include <weft/precond/block_jacobi.hpp>

namespace weft::detail {

/// The diagonal blocks, laid out as `BlockJacobiOps::invert` returns them.
template <class T, class Space>
Vector<T, Space> diagonal_blocks(const char* op, const AnyCsr<T, Space>& A, int size) {
  const std::int64_t n = A.rows;
  Vector<T, Space> values(A.space, n * size);
  T* blocks = values.data();
  Backend<Space>::for_each(
      op, A.space, n, WEFT_LAMBDA(std::int64_t row) {
        for (std::int64_t k = A.offsets[row], end = A.offsets[row + 1]; k < end; ++k) {
          const std::int64_t j = A.columns[k] - row / size * size;
          if (j >= 0 && j < size) blocks[j * n + row] = add(blocks[j * n + row], A.values[k]);
        }
      });
  return values;
}

/// `body(batch, status)` for the whole blocks, and for a smaller last one.
template <class T, class Space, class Body>
void each_batch_of_blocks(Vector<T, Space>& blocks, int size, const Body& body) {
  const std::int64_t n = blocks.size() / size, whole = n / size, rest = n % size;
  const auto visit = [&](std::int64_t first, std::int64_t count, std::int64_t rows) {
    Vector<int, Space> status(blocks.space(), count, uninitialized);
    body(ArrayView<T, 3, Space>(blocks.space(), blocks.data() + first, {count, rows, rows},
                                {size, 1, n}),
         status.view());
  };
  if (whole > 0) visit(0, whole, size);
  if (rest > 0) visit(n - rest, 1, rest);
}

/// Throws PivotError for the first bad pivot, or else for `row`, where an inverse overflows.
template <class T, class Space>
void fail_blocks(const char* op, const AnyCsr<T, Space>& A, int size, std::int64_t row) {
  const std::int64_t n = A.rows;
  auto factors = diagonal_blocks(op, A, size);
  each_batch_of_blocks(factors, size, [&](const auto& batch, const auto& status) {
    Array<int, 2, Space> exchanges(A.space, {batch.extent(0), batch.extent(1)});
    batched_lu(batch, exchanges, status);
  });
  const T* blocks = factors.data();
  Vector<T, Space> pivots(A.space, n, uninitialized);
  assign(op, pivots.view(), WEFT_LAMBDA(std::int64_t i) { return blocks[i % size * n + i]; });
  check_pivots<T, Space>(op, "pivot", pivots);
  fail_pivot(op, "pivot", row, "too small to divide by");
}

template <class T, class Space>
Vector<T, Space> BlockJacobiOps<T, Space>::invert(const char* op, const AnyCsr<T, Space>& A,
                                                  int size) {
  auto inverses = diagonal_blocks(op, A, size);
  each_batch_of_blocks(inverses, size, [](const auto& batch, const auto& status) {
    batched_inverse(batch, batch, status);
  });
  const T* entries = inverses.data();
  const std::int64_t bad = find_first(
      op, A.space, inverses.size(), WEFT_LAMBDA(std::int64_t e) { return !is_finite(entries[e]); });
  if (bad < inverses.size()) fail_blocks(op, A, size, bad % A.rows);
  return inverses;
}

/// An element of the inverses times r.
template <class T, class Space>
struct BlockRowProduct {
  const T* inverses;
  int size;
  VectorView<const T, Space> r;

  WEFT_HOST_DEVICE T operator()(std::int64_t row) const {
    const std::int64_t n = r.size(), first = row - row % size;
    const auto count = static_cast<int>(min(n - first, size));
    T sum{};
    for (int j = 0; j < count; ++j) sum = add(sum, mul(inverses[j * n + row], r[first + j]));
    return sum;
  }
};

template <class T, class Space>
void BlockJacobiOps<T, Space>::correct(const char* op, RealOf<T> damping, const T* inverses,
                                       int size, VectorView<const T, Space> r, RealOf<T> keep,
                                       VectorView<T, Space> x) {
  const BlockRowProduct<T, Space> product{inverses, size, r};
  if (damping == 1 && keep == 0) return assign(op, x, product);
  assign(
      op, x,
      WEFT_LAMBDA(std::int64_t row) { return combine(T(damping), product(row), T(keep), x[row]); });
}

}  // namespace weft::detail
