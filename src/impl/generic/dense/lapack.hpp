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

/// The first diagonal entry whose imaginary part is more than rounding errors of its column.
template <class T, class Space>
std::int64_t find_not_real(const char* op, Space space, const T* A, std::int64_t n) {
  if (Real<T>) return n;
  return find_first(
      op, space, n, WEFT_LAMBDA(std::int64_t j) {
        RealOf<T> size = 0;
        for (std::int64_t i = 0; i < n; ++i)
          size = max(size, modulus(A[max(i, j) + min(i, j) * n]));
        return modulus(Complex<RealOf<T>>(A[j + j * n]).imag()) >
               mul(root(epsilon<RealOf<T>>), size);
      });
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

  if (const std::int64_t i = call.routine != Routine::getrf ? find_not_real(op, space, A, n) : n;
      i < n)
    fail<ArgumentError>(op, ": A(", i, ", ", i, ") isn't real, so A isn't Hermitian");

  const std::int64_t step = DenseKernels<Space>::lapack(op, space, call);
  if (step == 0) {
    if (first_not_finite() < n * n ||
        (call.values != nullptr && find_not_finite(op, space, call.values, n) < n))
      fail<ArgumentError>(op, ": the result overflows; scale A's entries towards 1");
    return;
  }
  if (call.routine == Routine::heevd || step < 0)
    fail<Error>(op, ": the library failed with the info ", step);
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
  // cuSOLVER's complex numbers are aligned to their size.
  const bool is_packed = x.stride(0) == 1 && (x.cols() == 1 || x.stride(1) == x.rows()) &&
                         reinterpret_cast<std::uintptr_t>(x.data()) % sizeof(T) == 0;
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
