#pragma once

#include <weft/dense/detail/index_checks.hpp>
#include <weft/formats/csr_variants.hpp>
#include <weft/primitives/any_indices.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail::formats {

template <class T, class Space, class Stored>
struct RowProductOps {
  static void spmv(const Stored& A, AnyIndices rows, const Spmv<T, Space>& product);
};

}  // namespace detail::formats

/// `spmv` for the listed rows alone, under its rules and with bitwise equal results. The rest of y
/// is left as it is. x is read only where those rows need it, so a halo exchange may still be in
/// flight. A is CSR, or one of its variants. The rows are distinct, and count from 0. One that is
/// out of range throws ArgumentError on a host space. A device skips it, and the next call that
/// waits throws the error.
template <class Alpha, MatrixLike Matrix, VectorLike Rows, VectorLike X, class Beta, VectorLike Y>
void spmv_rows(const Alpha& alpha, const Matrix& A, const Rows& rows, const X& x, const Beta& beta,
               Y&& y) {
  static_assert(detail::formats::RowWise<Matrix>,
                "weft: spmv_rows takes a CSR matrix, or a one-based or gapped view of one");
  using T = detail::ValueOf<Y>;
  using Space = detail::SpaceOf<Y>;
  const char* op = "spmv_rows";
  const auto out = detail::output(y);
  const detail::AnyIndices list = detail::any_indices(op, "rows", rows, out.space());
  detail::check_product(op, A, detail::input(x), "y", out);
  detail::check_outside(op, A, "y", detail::region_of(out));
  detail::check_disjoint<detail::Footprint>(op, "rows", list, "y", detail::footprint(out));
  if constexpr (HostSpace<Space>)
    detail::IndexChecks<Space>::below(op, out.space(), list, A.rows());

  auto stored = detail::formats::as_gapped_csr(A.view());
  detail::formats::RowProductOps<T, Space, decltype(stored)>::spmv(
      stored, list,
      {detail::coefficient(op, "alpha", alpha, out), detail::input(x),
       detail::coefficient(op, "beta", beta, out), out, out});
}

template <MatrixLike Matrix, VectorLike Rows, VectorLike X, VectorLike Y>
void spmv_rows(const Matrix& A, const Rows& rows, const X& x, Y&& y) {
  spmv_rows(1, A, rows, x, 0, y);
}

}  // namespace weft
