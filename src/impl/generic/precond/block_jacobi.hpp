// Inverts the diagonal blocks of `BlockJacobi`, and applies them.
#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/precond/pivots.hpp>
#include <weft/precond/block_jacobi.hpp>

namespace weft::detail {

/// One block of `BlockJacobiOps::invert`.
template <class T>
struct DiagonalBlock {
  T* first;
  std::int64_t pitch;
  int size;

  WEFT_HOST_DEVICE T& operator()(int i, int j) const { return first[j * pitch + i]; }

  /// Gauss-Jordan elimination in place. It writes `pivots`, and stops at the first that
  /// is unusable.
  WEFT_HOST_DEVICE void invert(T* pivots) const {
    const auto& a = *this;
    std::uint8_t swapped[max_jacobi_block];
    for (int k = 0; k < size; ++k) {
      int best = k;
      for (int i = k + 1; i < size; ++i) {
        if (!is_finite(a(i, k)) || modulus(a(i, k)) > modulus(a(best, k))) best = i;
      }
      swapped[k] = static_cast<std::uint8_t>(best);
      for (int j = 0; j < size; ++j) exchange(a(k, j), a(best, j));
      pivots[k] = a(k, k);
      if (!can_divide_by(pivots[k])) return;
      a(k, k) = T{1};
      for (int j = 0; j < size; ++j) a(k, j) = div(a(k, j), pivots[k]);
      for (int i = 0; i < size; ++i) {
        if (i == k) continue;
        const T factor = a(i, k);
        a(i, k) = T{};
        for (int j = 0; j < size; ++j) a(i, j) = sub(a(i, j), mul(factor, a(k, j)));
      }
    }
    for (int k = size - 1; k >= 0; --k) {
      for (int i = 0; i < size; ++i) exchange(a(i, k), a(i, swapped[k]));
    }
  }

  WEFT_HOST_DEVICE static void exchange(T& a, T& b) {
    const T kept = a;
    a = b;
    b = kept;
  }
};

template <class T, class Space>
Vector<T, Space> BlockJacobiOps<T, Space>::invert(const char* op, const AnyCsr<T, Space>& A,
                                                  int size) {
  const std::int64_t n = A.rows;
  Vector<T, Space> inverses(A.space, n * size), found(A.space, n);
  T* blocks = inverses.data();
  T* pivots = found.data();
  Backend<Space>::for_each(
      op, A.space, n, WEFT_LAMBDA(std::int64_t row) {
        for (std::int64_t k = A.offsets[row], end = A.offsets[row + 1]; k < end; ++k) {
          const std::int64_t j = A.columns[k] - row / size * size;
          if (j >= 0 && j < size) blocks[j * n + row] = add(blocks[j * n + row], A.values[k]);
        }
      });
  Backend<Space>::for_each(
      op, A.space, div_up(n, size), WEFT_LAMBDA(std::int64_t block) {
        const std::int64_t first = block * size;
        const auto count = static_cast<int>(min(n - first, size));
        DiagonalBlock<T>{blocks + first, n, count}.invert(pivots + first);
      });
  check_pivots<T, Space>(op, "pivot", found);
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
