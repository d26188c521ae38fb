// Null spaces for `SolveOptions::null_space`. Making one allocates and waits.
#pragma once

#include <cstdint>

#include <weft/dense/detail/columns.hpp>
#include <weft/krylov/options.hpp>
#include <weft/sparse/detail/owned_csr.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct NullSpaceOps {
  static NullSpace of_columns(DenseMatrix<T, Space> right, DenseMatrix<T, Space> left);
  static NullSpace of_components(const AnyCsr<T, Space>& A);
};

}  // namespace detail

/// The span of a vector, or of the columns of a dense matrix, which needn't be orthogonal. They
/// have the type and space of x. A solve finds out whether they are null vectors of A, of its
/// adjoint or of both, and throws ArgumentError if of neither.
template <detail::FewVectors Vectors>
[[nodiscard]] NullSpace null_space(const Vectors& vectors) {
  using T = detail::ValueOf<Vectors>;
  return detail::NullSpaceOps<T, detail::SpaceOf<Vectors>>::of_columns(
      detail::as_columns<T>(vectors.space(), vectors), {});
}

/// For an A that isn't Hermitian: the null vectors of A, and those of its adjoint.
template <detail::FewVectors Right, detail::FewVectors Left>
[[nodiscard]] NullSpace null_space(const Right& right, const Left& left) {
  using T = detail::ValueOf<Right>;
  return detail::NullSpaceOps<T, detail::SpaceOf<Right>>::of_columns(
      detail::as_columns<T>(right.space(), right), detail::as_columns<T>(right.space(), left));
}

/// The null space of a pure Neumann problem: a constant on each connected part of A whose rows, or
/// else columns, all sum to zero. It has dimension 0 if there is no such part. Throws
/// DimensionError unless A is square.
template <MatrixLike Matrix>
[[nodiscard]] NullSpace constant_null_space(const Matrix& A) {
  detail::check_square("constant_null_space", A);
  return detail::on_csr(
      A, detail::NullSpaceOps<detail::ValueOf<Matrix>, detail::SpaceOf<Matrix>>::of_components);
}

}  // namespace weft
