// Norms of a matrix in any format, with its duplicates added first. Each runs on its space,
// allocates, and waits. A NaN gives a NaN, and a matrix with no entries 0.
#pragma once

#include <weft/dense/elementwise.hpp>
#include <weft/dense/reduce_groups.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/sparse/detail/patterns.hpp>
#include <weft/sparse/diagonal.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

/// The 1-norm of each row or column of a matrix that has no duplicates.
template <class T, class Space>
Vector<RealOf<T>, Space> sums_of_moduli(const AnyCsr<T, Space>& A, Side side) {
  using R = RealOf<T>;
  Vector<R, Space> moduli(A.space, A.entries(), uninitialized);
  Vector<R, Space> sums(A.space, side == Side::rows ? A.rows : A.cols, uninitialized);
  weft::abs(A.all_values(), moduli);
  A.visit([&](auto csr) {
    side == Side::rows ? weft::reduce_segments(moduli, csr.offsets(), Sum<R>{}, sums)
                       : weft::reduce_by_bin(csr.columns(), moduli, Sum<R>{}, sums);
  });
  return sums;
}

template <class Matrix>
RealOf<ValueOf<Matrix>> largest_sum(const char* op, const Matrix& A, Side side) {
  return on_csr(A, [&](const AnyCsrOf<Matrix>& any) {
    return on_canonical(op, any, [&](const AnyCsrOf<Matrix>& csr) {
      return weft::norm_inf(sums_of_moduli(csr, side));
    });
  });
}

}  // namespace detail

/// The largest sum of moduli in a column.
template <MatrixLike Matrix>
[[nodiscard]] RealOf<detail::ValueOf<Matrix>> norm1(const Matrix& A) {
  return detail::largest_sum("norm1", A, detail::Side::columns);
}

/// The largest sum of moduli in a row.
template <MatrixLike Matrix>
[[nodiscard]] RealOf<detail::ValueOf<Matrix>> norm_inf(const Matrix& A) {
  return detail::largest_sum("norm_inf", A, detail::Side::rows);
}

/// The root of the sum of the squared moduli, which neither overflows nor underflows.
template <MatrixLike Matrix>
[[nodiscard]] RealOf<detail::ValueOf<Matrix>> norm_frobenius(const Matrix& A) {
  return detail::on_csr(A, [](const detail::AnyCsrOf<Matrix>& any) {
    return detail::on_canonical("norm_frobenius", any,
                                [](const auto& csr) { return norm2(csr.all_values()); });
  });
}

}  // namespace weft
