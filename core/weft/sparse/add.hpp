#pragma once

#include <utility>

#include <weft/dense/elementwise.hpp>
#include <weft/sparse/detail/patterns.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

template <class Alpha, class T, class Space, class Beta>
OwnedCsr<T, Space> add_matrices(const char* op, const Alpha& alpha, const AnyCsr<T, Space>& A,
                                const Beta& beta, const AnyCsr<T, Space>& B) {
  using Ops = PatternOps<Space>;
  const bool a_is_canonical = Ops::is_canonical(op, A);
  const bool alike = a_is_canonical && Ops::equal(op, A, B);
  Vector<T, Space> terms(A.space, A.entries() + (alike ? 0 : B.entries()), uninitialized);
  if (alike) {
    waxpby(op, alpha, A.all_values(), beta, B.all_values(), "the sum", terms.view());
    return {Ops::copy(op, A), std::move(terms)};
  }
  const auto of_a = terms.view().slice(0, A.entries());
  const auto of_b = terms.view().slice(A.entries(), B.entries());
  set_zero(of_b);
  waxpby(op, alpha, A.all_values(), 0, A.all_values(), "the sum", of_a);
  waxpby(op, 1, input(of_b), beta, B.all_values(), "the sum", of_b);
  // Merged rows need no sorting.
  const bool merge = a_is_canonical && Ops::is_canonical(op, B);
  return canonical_copy(op, gather_values(op, Ops::join(op, A, B, merge), terms.data()).view());
}

}  // namespace detail

/// alpha * A + beta * B as a new CSR matrix on the union of their patterns, with sorted rows and no
/// duplicates. With beta == 0, B's values are not read. Runs on A's space, allocates, and waits. If
/// the two patterns are equal, sorted and free of duplicates, it takes a single pass. To reuse the
/// result's memory too, call `waxpby` on the three matrices' `values()`. Throws DimensionError if
/// the shapes disagree.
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
    return detail::add_matrices(op, alpha, a, beta, b);
  });
}

}  // namespace weft
