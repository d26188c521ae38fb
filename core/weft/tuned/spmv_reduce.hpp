// A sparse product fused with a user's reduction over its rows.
#pragma once

#include <cstdint>

#include <weft/dense/reduce.hpp>
#include <weft/dense/vector.hpp>
#include <weft/primitives/backends.hpp>
#include <weft/sparse/spmv.hpp>
#include <weft/tuned/detail/backends.hpp>
#include <weft/tuned/tuned_matrix.hpp>

namespace weft {

namespace detail {

/// Adapts a user's functor and reducer to the `Finisher` concept of the tuned products.
template <class T, Reducer R, class F>
struct ReduceRows {
  static constexpr bool reduces = true;
  R reducer;
  F f;
  StoreTo<typename R::value_type> finish;

  [[nodiscard]] WEFT_HOST_DEVICE T* plain_output() const { return nullptr; }
  [[nodiscard]] WEFT_HOST_DEVICE T update(std::int64_t /*row*/, T sum) const { return sum; }
  WEFT_DETAIL_CALLS_FUNCTOR
  [[nodiscard]] WEFT_HOST_DEVICE typename R::value_type term(std::int64_t row, T sum) const {
    return lift(reducer, f(row, sum), row);
  }
};

/// The reduction's term for a row whose sum an unfused product has stored in `sums`.
template <class T, class Rows>
struct TermFromSums {
  Rows rows;
  const T* sums;
  WEFT_HOST_DEVICE auto operator()(std::int64_t row) const { return rows.term(row, sums[row]); }
};

inline namespace WEFT_DETAIL_COMPILER {

template <class Matrix, class T, class Space, class R, class F>
void spmv_reduce(const Matrix& A, VectorView<const T, Space> x, const R& reducer, const F& f,
                 typename R::value_type* result) {
  const char* op = "spmv_reduce";
  assert_functors_compile<Space>();
  check_fits(op, A, A.cols(), "x", x);
  using Rows = ReduceRows<T, R, F>;
  const Rows rows{reducer, f, {result}};
  if constexpr (Matrix::traits.exposes_rows) {
    const auto multiply = [&](const auto& compressed) {
      TunedKernels<Space>::multiply(op, compressed, x, rows);
    };
    if (stored_rows(A).visit_compressed(multiply)) return;
  }
  Vector<T, Space> sums(x.space(), A.rows(), uninitialized);
  spmv(A, x, sums);
  Backend<Space>::reduce(op, x.space(), A.rows(), reducer, TermFromSums<T, Rows>{rows, sums.data()},
                         rows.finish);
}

}  // namespace WEFT_DETAIL_COMPILER
}  // namespace detail

inline namespace WEFT_DETAIL_COMPILER {

/// Calls `f(i, sum)` once for each row i, where `sum` is element i of A x, and reduces what it
/// returns as `transform_reduce` would. `f` may write anything but x. Runs on x's space, and waits
/// unless a `Scalar` is given for the result. Unless `tune` has compressed A, it allocates a vector
/// for A x.
template <MatrixLike Matrix, VectorLike X, Reducer R, class F>
typename R::value_type spmv_reduce(const Matrix& A, const X& x, const R& reducer, F f) {
  using V = typename R::value_type;
  return detail::await<V>(
      x.space(), [&](V* result) { detail::spmv_reduce(A, detail::input(x), reducer, f, result); });
}
template <MatrixLike Matrix, VectorLike X, Reducer R, class F, ScalarLike S>
void spmv_reduce(const Matrix& A, const X& x, const R& reducer, F f, S&& result) {
  detail::spmv_reduce(
      A, detail::input(x), reducer, f,
      detail::result_pointer<typename R::value_type>("spmv_reduce", result, x.space()));
}

}  // namespace WEFT_DETAIL_COMPILER
}  // namespace weft
