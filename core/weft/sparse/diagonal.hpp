// A matrix's diagonal, and diagonal matrices. Sizes that disagree throw DimensionError.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/dense/elementwise.hpp>
#include <weft/sparse/detail/owned_csr.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

enum class Side : std::uint8_t { rows, columns };

template <class T, class Space>
struct DiagonalOps {
  using In = VectorView<const T, Space>;

  static void get(const char* op, const AnyCsr<T, Space>& A, VectorView<T, Space> out);
  static void set(const char* op, In d, const AnyCsr<T, Space>& A);
  static void scale(const char* op, Side side, In d, const AnyCsr<T, Space>& A);
};

/// Checks a vector `d` that will change the values of `A`, and returns the operations for
/// their types.
template <class D, class Matrix>
auto diagonal_ops(const char* op, D d, std::int64_t size, const Matrix& A) {
  assert_same_type<ValueOf<D>, ValueOf<Matrix>>();
  check_fits(op, A, size, "d", d);
  check_disjoint(op, "d", footprint(d), "A", footprint(A.values()));
  return DiagonalOps<ValueOf<Matrix>, SpaceOf<Matrix>>{};
}

}  // namespace detail

/// d[i] = the sum of A's entries at (i, i), where d has min(rows, cols) elements. For CSR it is
/// queued on d's space, and neither waits nor allocates. Other formats are converted first.
template <MatrixLike Matrix, VectorLike D>
void diagonal(const Matrix& A, D&& d) {
  const char* op = "diagonal";
  const auto out = detail::output(d);
  detail::assert_same_type<detail::ValueOf<D>, detail::ValueOf<Matrix>>();
  detail::check_fits(op, A, detail::min(A.rows(), A.cols()), "d", out);
  if constexpr (CsrLike<const Matrix>) detail::check_outside(op, A, "d", detail::region_of(out));
  detail::with_csr_on(out.space(), A, [&](auto csr) {
    detail::DiagonalOps<detail::ValueOf<D>, detail::SpaceOf<D>>::get(op, csr, out);
  });
}

/// The same as a new vector.
template <MatrixLike Matrix>
[[nodiscard]] Vector<detail::ValueOf<Matrix>, detail::SpaceOf<Matrix>> diagonal(const Matrix& A) {
  decltype(weft::diagonal(A)) d(A.space(), detail::min(A.rows(), A.cols()), uninitialized);
  weft::diagonal(A, d);
  return d;
}

/// A(i, i) = d[i], on A's space. Validates a view, and waits. Throws StructureError, and changes
/// nothing, if the pattern lacks one of those entries; `add` a diagonal matrix to widen it.
template <VectorLike D, CsrLike Matrix>
void set_diagonal(const D& d, Matrix&& A) {
  const char* op = "set_diagonal";
  const auto ops = detail::diagonal_ops(op, d.view(), detail::min(A.rows(), A.cols()), A.view());
  detail::validate_if_view(A);
  ops.set(op, d.view(), detail::output(A));
}

/// A = diag(d) A, queued on A's space. It neither waits nor allocates.
template <VectorLike D, CsrLike Matrix>
void scale_rows(const D& d, Matrix&& A) {
  const char* op = "scale_rows";
  detail::diagonal_ops(op, d.view(), A.rows(), A.view())
      .scale(op, detail::Side::rows, d.view(), detail::output(A));
}

/// A = A diag(d), likewise.
template <VectorLike D, CsrLike Matrix>
void scale_columns(const D& d, Matrix&& A) {
  const char* op = "scale_columns";
  detail::diagonal_ops(op, d.view(), A.cols(), A.view())
      .scale(op, detail::Side::columns, d.view(), detail::output(A));
}

/// The square matrix with a copy of `d` on its diagonal, on d's space.
template <class Index = std::int32_t, class Offset = Index, VectorLike D>
[[nodiscard]] CsrMatrix<detail::ValueOf<D>, detail::SpaceOf<D>, Index, Offset> diagonal_matrix(
    const D& d) {
  const std::int64_t n = d.size();
  detail::check_csr_shape("diagonal_matrix", n, n, n, sizeof(Index), sizeof(Offset));
  Vector<Offset, detail::SpaceOf<D>> offsets(d.space(), n + 1, uninitialized);
  Vector<Index, detail::SpaceOf<D>> columns(d.space(), n, uninitialized);
  iota(offsets);
  iota(columns);
  return {detail::Unchecked{}, n, std::move(offsets), std::move(columns), copy_to(d.space(), d)};
}

template <Value T, class Index = std::int32_t, class Offset = Index, ExecutionSpace Space>
[[nodiscard]] CsrMatrix<T, Space, Index, Offset> identity_matrix(Space space, std::int64_t n) {
  detail::check_csr_shape("identity_matrix", n, n, n, sizeof(Index), sizeof(Offset));
  Vector<T, Space> ones(space, n, uninitialized);
  fill(ones, T{1});
  return diagonal_matrix<Index, Offset>(ones);
}

}  // namespace weft
