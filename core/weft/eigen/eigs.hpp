// `lobpcg` with the preconditioner chosen, as `solve` is for the linear solvers. A and B are
// matrices in any format, or both distributed. It has the rules of `lobpcg`, and throws
// ArgumentError unless they are Hermitian. A near null space, such as `rigid_body_modes`, may
// follow X.
#pragma once

#include <type_traits>

#include <weft/dense/detail/columns.hpp>
#include <weft/eigen/detail/pencil.hpp>
#include <weft/precond/detail/common.hpp>
#include <weft/sparse/detail/owned_csr.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct EigsOps {
  /// `B` may be null, and `modes` have no columns.
  static EigenResult search(const AnyCsr<T, Space>& A, const AnyCsr<T, Space>* B,
                            DenseMatrixView<T, Space> X, const DenseMatrix<Double<T>, Space>& modes,
                            const EigenOptions<T, Space>& options);
  /// Collective, within a scope that shares errors.
  static EigenResult search(const distributed::RankMatrix<T, Space>& A,
                            const distributed::RankMatrix<T, Space>* B, DenseMatrixView<T, Space> X,
                            const DenseMatrix<Double<T>, Space>& modes,
                            const EigenOptions<T, Space>& options);
};

/// `B` and `near_null_space` are pointers, or `nullptr`.
template <class Matrix, class Mass, class T, class Space, class Vectors>
EigenResult search_eigenpairs(const Matrix& A, Mass B, DenseMatrixView<T, Space> X,
                              Vectors near_null_space, const EigenOptions<T, Space>& options) {
  assert_value_type<T, ValueOf<Matrix>>();
  const auto modes = [&]() -> DenseMatrix<Double<T>, Space> {
    if constexpr (std::is_null_pointer_v<Vectors>) {
      return {X.space(), {0, 0}};
    } else {
      return as_columns<Double<T>>(X.space(), *near_null_space);
    }
  };
  if constexpr (DistributedMatrixLike<Matrix>) {
    return together(&A.partition(), [&] {
      const distributed::RankMatrix<T, Space>* mass = nullptr;
      if constexpr (!std::is_null_pointer_v<Mass>) mass = &rank_matrix(*B);
      return EigsOps<T, Space>::search(rank_matrix(A), mass, X, modes(), options);
    });
  } else if constexpr (std::is_null_pointer_v<Mass>) {
    return on_csr(A, [&](const AnyCsr<T, Space>& a) {
      return EigsOps<T, Space>::search(a, B, X, modes(), options);
    });
  } else {
    return on_both(A, *B, [&](const AnyCsr<T, Space>& a, const AnyCsr<T, Space>& b) {
      return EigsOps<T, Space>::search(a, &b, X, modes(), options);
    });
  }
}

}  // namespace detail

template <detail::AnyMatrix Matrix, DenseMatrixLike Block>
EigenResult eigs(const Matrix& A, Block&& X, const detail::EigenOptionsFor<Block>& options = {}) {
  return detail::search_eigenpairs(A, nullptr, detail::output(X), nullptr, options);
}

template <detail::AnyMatrix Matrix, DenseMatrixLike Block, detail::FewVectors Vectors>
EigenResult eigs(const Matrix& A, Block&& X, const Vectors& near_null_space,
                 const detail::EigenOptionsFor<Block>& options = {}) {
  return detail::search_eigenpairs(A, nullptr, detail::output(X), &near_null_space, options);
}

template <detail::AnyMatrix Matrix, detail::AnyMatrix Mass, DenseMatrixLike Block>
EigenResult eigs(const Matrix& A, const Mass& B, Block&& X,
                 const detail::EigenOptionsFor<Block>& options = {}) {
  return detail::search_eigenpairs(A, &B, detail::output(X), nullptr, options);
}

template <detail::AnyMatrix Matrix, detail::AnyMatrix Mass, DenseMatrixLike Block,
          detail::FewVectors Vectors>
EigenResult eigs(const Matrix& A, const Mass& B, Block&& X, const Vectors& near_null_space,
                 const detail::EigenOptionsFor<Block>& options = {}) {
  return detail::search_eigenpairs(A, &B, detail::output(X), &near_null_space, options);
}

}  // namespace weft
