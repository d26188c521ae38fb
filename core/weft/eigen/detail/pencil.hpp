// An eigenproblem with its types erased, so that the solver is compiled once for a value type.
#pragma once

#include <optional>
#include <type_traits>

#include <weft/dense/detail/operands.hpp>
#include <weft/eigen/options.hpp>
#include <weft/precond/linear_operator.hpp>

namespace weft::detail {

template <class T, class Space>
struct Pencil {
  const AnyOperator<T, Space>& A;
  const AnyOperator<T, Space>* B;  // null for the identity
  const AnyOperator<T, Space>* M;  // null for none
};

template <class T, class Space>
struct EigenOps {
  static EigenResult lobpcg(const Pencil<T, Space>& pencil, DenseMatrixView<T, Space> X,
                            const EigenOptions<T, Space>& options);
};

template <class X>
using EigenOptionsFor = EigenOptions<ValueOf<X>, SpaceOf<X>>;

template <class F, class X>
concept OperatorBeside =
    !DenseMatrixLike<F> && !std::same_as<std::remove_cvref_t<F>, EigenOptionsFor<X>>;

/// `B` and `M` are pointers, or `nullptr`.
template <class Matrix, class Mass, class Precond, class T, class Space>
EigenResult find_eigenpairs(Matrix& A, Mass B, Precond M, DenseMatrixView<T, Space> X,
                            const EigenOptions<T, Space>& options) {
  assert_value_type<T>();
  if (X.cols() == 0) return {};
  const auto erased = [&]<class F>(const char* name, F& f) {
    if constexpr (std::same_as<std::remove_const_t<F>, LinearOperator<T, Space>>) {
      return f.erased(Unchecked{}, "lobpcg", name, X.slice(all, 0), false);
    } else {
      return erase_operator("lobpcg", name, f, X.slice(all, 0), false);
    }
  };
  std::optional<AnyOperator<T, Space>> any_B, any_M;
  const AnyOperator<T, Space> any_A = erased("A", A);
  if constexpr (!std::is_null_pointer_v<Mass>) any_B.emplace(erased("B", *B));
  if constexpr (!std::is_null_pointer_v<Precond>) any_M.emplace(erased("M", *M));
  if constexpr (std::is_convertible_v<Precond, const LinearOperator<T, Space>*> &&
                !std::is_null_pointer_v<Precond>) {
    if (M->is_identity()) any_M.reset();
  }
  return EigenOps<T, Space>::lobpcg({any_A, any_B ? &*any_B : nullptr, any_M ? &*any_M : nullptr},
                                    X, options);
}

}  // namespace weft::detail
