// What `lu`, `cholesky` and `eigh` do around the library's routine.
#pragma once

#include <cstdint>

#include <weft/dense/array.hpp>
#include <weft/dense/array_ops.hpp>
#include <weft/dense/detail/lapack.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/dense/kernels.hpp>
#include <weft/impl/generic/lambda.hpp>

namespace weft::detail {

template <class T, class Space>
std::int64_t find_not_finite(const char* op, Space space, const T* values, std::int64_t count) {
  return find_first(
      op, space, count, WEFT_LAMBDA(std::int64_t i) { return !is_finite(values[i]); });
}

template <class T, class Space>
void LapackOps<T, Space>::factor(const char* op, Space space, LapackCall<T> call) {
  using Routine = typename LapackCall<T>::Routine;
  const std::int64_t n = call.n;
  if (n == 0) return;
  T* A = call.A;
  if (call.routine != Routine::getrf) {
    Backend<Space>::for_each(
        op, space, n * n,
        WEFT_LAMBDA(std::int64_t e) {
          if (e % n < e / n) A[e] = T{};
        },
        light_box_grain);
  }
  const auto first_not_finite = [&] { return find_not_finite(op, space, A, n * n); };
  if (const std::int64_t e = first_not_finite(); e < n * n)
    fail<ArgumentError>(op, ": A(", e % n, ", ", e / n, ") is an Inf or NaN");

  const std::int64_t step = DenseKernels<Space>::lapack(op, space, call);
  if (step == 0) {
    if (first_not_finite() < n * n) fail<ArgumentError>(op, ": the result overflows; scale A");
    return;
  }
  if (call.routine == Routine::heevd) fail<Error>(op, ": the eigenvalues didn't converge");
  throw PivotError(
      message(op, ": the pivot of row ", step - 1, " (counted from 0) ",
              call.routine == Routine::getrf ? "is zero, so A is singular"
                                             : "isn't positive, so A isn't positive definite"),
      step - 1);
}

template <class T, class Space>
void LapackOps<T, Space>::solve(const char* op, LapackCall<T> call,
                                DenseMatrixView<const T, Space> b, DenseMatrixView<T, Space> x) {
  if (b.rows() != call.n || x.shape() != b.shape()) {
    fail<DimensionError>(op, ": A is ", call.n, " x ", call.n, ", but b is ", b.rows(), " x ",
                         b.cols(), " and x is ", x.rows(), " x ", x.cols());
  }
  if (x.data() != b.data() || !region_of(x).has_strides_of(region_of(b)))
    check_disjoint(op, "b", region_of(b), "x", region_of(x));
  if (x.size() == 0) return;
  const bool is_packed = x.stride(0) == 1 && (x.cols() == 1 || x.stride(1) == x.rows());
  DenseMatrix<T, Space> packed(x.space(), is_packed ? Indices<2>{} : x.shape(),
                               Layout::column_major, uninitialized);
  const DenseMatrixView<T, Space> sides = is_packed ? x : packed.view();
  copy(b, sides);
  call.B = sides.data();
  call.sides = sides.cols();
  DenseKernels<Space>::lapack(op, x.space(), call);
  if (!is_packed) copy(sides, x);
  x.space().fence();
}

}  // namespace weft::detail
