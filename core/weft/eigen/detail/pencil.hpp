// An eigenproblem with its types erased, so that the solver is compiled once for a value type.
#pragma once

#include <optional>
#include <type_traits>

#include <weft/dense/detail/operands.hpp>
#include <weft/distributed/detail/rank_matrix.hpp>
#include <weft/eigen/options.hpp>
#include <weft/precond/linear_operator.hpp>

namespace weft::detail {

template <class T, class Space>
struct Pencil {
  const AnyOperator<T, Space>& A;
  const AnyOperator<T, Space>* B;  // null for the identity
  const AnyOperator<T, Space>* M;  // null for none
  // For a distributed A, and otherwise null.
  const distributed::Ranges* ranks = nullptr;
  const distributed::Block<T, Space>* rows_of_A = nullptr;
  const distributed::Block<T, Space>* rows_of_B = nullptr;  // if that is distributed too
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

template <class F>
concept SpreadOperator = Distributed<F> || DistributedMatrixLike<F>;

/// `B` and `M` are pointers, or `nullptr`.
template <class Matrix, class Mass, class Precond, class T, class Space>
EigenResult find_eigenpairs(Matrix& A, Mass B, Precond M, DenseMatrixView<T, Space> X,
                            const EigenOptions<T, Space>& options) {
  using Any = AnyOperator<T, Space>;
  const char* op = "lobpcg";
  assert_value_type<T>();
  const distributed::Ranges* ranks = nullptr;
  if constexpr (SpreadOperator<Matrix>) ranks = &A.partition();
  const VectorView<T, Space> column =
      X.cols() > 0 ? X.slice(all, 0)
                   : VectorView<T, Space>(Unchecked{}, X.space(), nullptr, X.rows(), 1);
  const auto erased = [&]<class F>(const char* name, F& f) {
    if constexpr (SpreadOperator<F>) {
      static_assert(SpreadOperator<Matrix> || !SpreadOperator<F>,
                    "weft: if B or M is distributed, A must be too. Make a callable A a "
                    "DistributedOperator");
      check_same_partition(op, "rows of A", *ranks, message("rows of ", name).c_str(),
                           f.partition());
    }
    if constexpr (std::same_as<std::remove_const_t<F>, LinearOperator<T, Space>>) {
      return f.erased(Unchecked{}, op, name, column, false);
    } else if constexpr (DistributedMatrixLike<F>) {
      rank_matrix(f).check_square(op);
      return erase_operator(op, name, rank_matrix(f).product(), column, false);
    } else {
      return erase_operator(op, name, f, column, false);
    }
  };
  return together(ranks, [&] {
    const Any any_A = erased("A", A);
    if (ranks != nullptr)
      check_same_size(op, "a column of X", X.rows(), "this rank's range", ranks->local_size());
    std::optional<Any> any_B, any_M;
    if constexpr (!std::is_null_pointer_v<Mass>) any_B.emplace(erased("B", *B));
    if constexpr (!std::is_null_pointer_v<Precond>) any_M.emplace(erased("M", *M));
    if constexpr (std::is_convertible_v<Precond, const LinearOperator<T, Space>*> &&
                  !std::is_null_pointer_v<Precond>) {
      if (M->is_identity()) any_M.reset();
    }
    Pencil<T, Space> pencil{any_A, any_B ? &*any_B : nullptr, any_M ? &*any_M : nullptr, ranks};
    if constexpr (DistributedMatrixLike<Matrix>) pencil.rows_of_A = &rank_matrix(A).block;
    if constexpr (DistributedMatrixLike<std::remove_pointer_t<Mass>>)
      pencil.rows_of_B = &rank_matrix(*B).block;
    return EigenOps<T, Space>::lobpcg(pencil, X, options);
  });
}

}  // namespace weft::detail
