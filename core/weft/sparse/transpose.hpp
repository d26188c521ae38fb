#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <type_traits>

#include <weft/sparse/csr_matrix.hpp>
#include <weft/sparse/detail/any_csr.hpp>
#include <weft/sparse/detail/operator_traits.hpp>
#include <weft/sparse/detail/patterns.hpp>
#include <weft/sparse/fused.hpp>
#include <weft/sparse/spmm.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

template <class T, class Space, class Index, class Offset>
struct TransposeOps {
  /// `origins`, if given, gets the index in A of each entry of the result.
  static CsrMatrix<T, Space, Index, Offset> transpose(CsrView<const T, Space, Index, Offset> A,
                                                      bool conjugate,
                                                      Vector<Offset, Space>* origins = nullptr);
};

template <CsrLike A>
using TransposeOpsFor =
    TransposeOps<ValueOf<A>, SpaceOf<A>, typename A::index_type, typename A::offset_type>;

template <class Matrix>
CsrFor<Matrix> transposed(const Matrix& A, bool conjugate) {
  if constexpr (CsrLike<const Matrix>) {
    validate_if_view(A);
    return TransposeOpsFor<Matrix>::transpose(A.view(), conjugate);
  } else {
    return transposed(
        derive("transpose", A,
               [](const AnyCsrOf<Matrix>& csr) { return owned_copy("transpose", csr); }),
        conjugate);
  }
}

/// Calls `use` with the transpose of `A`, which it builds on `space` unless `A` has it stored.
template <class Matrix, class Use>
void with_transpose(const Matrix& A, bool conjugate, SpaceOf<Matrix> space, const Use& use) {
  if constexpr (Matrix::traits.stores_transpose) {
    if (const auto* stored = stored_transpose(A, conjugate)) return use(*stored);
  }
  with_csr_on(space, A,
              [&]<class View>(View csr) { use(TransposeOpsFor<View>::transpose(csr, conjugate)); });
}

}  // namespace detail

/// The transpose of `A` as a new CSR matrix with sorted rows, in which duplicates keep their order.
/// It is built on A's space, and for a `CsrMatrix` doesn't wait. A view is validated first.
template <MatrixLike Matrix>
[[nodiscard]] detail::CsrFor<Matrix> transpose(const Matrix& A) {
  return detail::transposed(A, false);
}

/// The conjugate transpose, likewise.
template <MatrixLike Matrix>
[[nodiscard]] detail::CsrFor<Matrix> adjoint(const Matrix& A) {
  return detail::transposed(A, true);
}

template <MatrixLike Matrix>
class TransposedView;

namespace detail {

template <class A>
inline constexpr bool is_matrix_view = requires(const A matrix) {
  { matrix.view() } -> std::same_as<A>;
};
template <class A>
inline constexpr bool is_matrix_view<TransposedView<A>> = true;

template <class A>
struct CsrType<TransposedView<A>> : CsrType<A> {};

/// How a `TransposedView` holds its matrix: a view by value, and an owner by reference.
/// `TunedMatrix` specialises this to share ownership.
template <class A>
struct ViewSource {
  // NOLINTNEXTLINE(modernize-pass-by-value): an owner is held by reference
  explicit ViewSource(const A& source) : matrix(source) {}
  std::conditional_t<is_matrix_view<A>, A, std::reference_wrapper<const A>> matrix;
};

}  // namespace detail

/// What `transpose_view(A)` and `adjoint_view(A)` return. It serves wherever a matrix is read. An
/// owner `A` must outlive it and not be moved, unless it is a `TunedMatrix`. Its products are
/// bitwise equal to those of `transpose(A)`. Each of them builds that transpose again, unless a
/// tuned A stores it.
template <MatrixLike Matrix>
class TransposedView {
 public:
  using value_type = typename Matrix::value_type;
  using space_type = typename Matrix::space_type;
  static constexpr detail::OperatorTraits traits{.is_replayable = false,
                                                 .multiplies_blocks = true,
                                                 .takes_fusion = true,
                                                 .wraps_operand = true,
                                                 .may_store_fill = true};

  TransposedView(detail::Unchecked /*tag*/, const Matrix& A, bool conjugate)
      : source_(A), conjugate_(conjugate) {}

  [[nodiscard]] space_type space() const { return source().space(); }
  [[nodiscard]] std::int64_t rows() const { return source().cols(); }
  [[nodiscard]] std::int64_t cols() const { return source().rows(); }
  [[nodiscard]] std::int64_t entries() const
    requires requires(const Matrix A) { A.entries(); }
  {
    return source().entries();
  }

 private:
  [[nodiscard]] const Matrix& source() const { return source_.matrix; }

  template <class Use>
  void lend(space_type on, const Use& use) const {
    detail::with_transpose(source(), conjugate_, on, use);
  }

  template <class T>
  friend void multiply_into(const TransposedView& A, const detail::Spmv<T, space_type>& product) {
    A.lend(product.y.space(), [&](const auto& built) { multiply_into(built, product); });
  }
  template <class T>
  friend void multiply_into(const TransposedView& A, const detail::Spmv<T, space_type>& product,
                            const detail::Fusion<T, space_type>& fusion) {
    A.lend(product.y.space(),
           [&](const auto& built) { detail::multiply_fused(built, product, fusion); });
  }
  template <class T>
  friend void multiply_into(const TransposedView& A, const detail::Spmm<T, space_type>& product) {
    A.lend(product.Y.space(), [&](const auto& built) { detail::multiply_block(built, product); });
  }
  friend bool stores_fill(const TransposedView& A) { return detail::zeros_are_fill(A.source()); }
  friend void validate_operand(const TransposedView& A) { detail::validate_view(A.source()); }
  friend void lend_csr(const TransposedView& A, detail::CsrUser<value_type, space_type> use) {
    A.lend(A.space(),
           [&](const auto& built) { detail::with_csr(built, [&](auto csr) { use(csr); }); });
  }

  detail::ViewSource<Matrix> source_;
  bool conjugate_;
};

namespace detail {

/// Any matrix except a temporary owner, since a view of that would dangle.
template <class A>
concept ViewableMatrix = MatrixLike<std::remove_cvref_t<A>> &&
                         (std::is_lvalue_reference_v<A> || is_matrix_view<std::remove_cvref_t<A>>);

}  // namespace detail

/// For products with the transpose, without keeping one: `spmv(transpose_view(A), x, y)`.
template <detail::ViewableMatrix Matrix>
[[nodiscard]] TransposedView<std::remove_cvref_t<Matrix>> transpose_view(Matrix&& A) {
  return {detail::Unchecked{}, A, false};
}

/// The same for the conjugate transpose.
template <detail::ViewableMatrix Matrix>
[[nodiscard]] TransposedView<std::remove_cvref_t<Matrix>> adjoint_view(Matrix&& A) {
  return {detail::Unchecked{}, A, true};
}

}  // namespace weft
