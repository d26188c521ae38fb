#pragma once

#include <weft/dense/elementwise.hpp>
#include <weft/sparse/detail/entry_limit.hpp>
#include <weft/sparse/detail/patterns.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct AddOps {
  static OwnedCsr<T, Space> add(const char* op, Coefficient<T> alpha, const AnyCsr<T, Space>& A,
                                Coefficient<T> beta, const AnyCsr<T, Space>& B, EntryLimit limit);
};

}  // namespace detail

/// alpha * A + beta * B as a new CSR matrix on the union of their patterns, with sorted rows and no
/// duplicates. With beta == 0, B's values are not read. Runs on A's space, allocates, and waits. It
/// is fastest if both have such rows too. On one pattern, `waxpby` on the three matrices'
/// `values()` also reuses the result's memory. Throws DimensionError if the shapes disagree, and as
/// `spgemm` does for a result that is too large.
template <class Alpha, MatrixLike MatrixA, class Beta, MatrixLike MatrixB>
[[nodiscard]] detail::CsrForBoth<MatrixA, MatrixB> add(const Alpha& alpha, const MatrixA& A,
                                                       const Beta& beta, const MatrixB& B) {
  const char* op = "add";
  detail::assert_same_type<detail::ValueOf<MatrixA>, detail::ValueOf<MatrixB>>();
  detail::check_same_device(op, "A", A.space(), "B", B.space());
  if (A.rows() != B.rows() || A.cols() != B.cols()) {
    detail::fail<DimensionError>(op, ": A is ", A.rows(), " x ", A.cols(), ", but B is ", B.rows(),
                                 " x ", B.cols());
  }
  return detail::derive_from_both(op, A, B, [&](const auto& a, const auto& b) {
    using T = detail::ValueOf<MatrixA>;
    const auto sums = a.all_values().slice(0, 0);  // for its space: they aren't allocated yet
    return detail::AddOps<T, detail::SpaceOf<MatrixA>>::add(
        op, detail::coefficient(op, "alpha", alpha, sums), a,
        detail::coefficient(op, "beta", beta, sums), b,
        detail::entry_limit<detail::CsrForBoth<MatrixA, MatrixB>>());
  });
}

}  // namespace weft
