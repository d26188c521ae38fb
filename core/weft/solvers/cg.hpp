#pragma once

#include <concepts>
#include <type_traits>

#include <weft/dense/vector_view.hpp>
#include <weft/detail/operands.hpp>
#include <weft/solvers/solve.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct CgOps {
  /// `M` is null for no preconditioner.
  static SolveResult solve(Operator<T, Space> A, VectorView<const T, Space> b,
                           VectorView<T, Space> x, const Operator<T, Space>* M,
                           const SolveOptions& options);
};

template <class Matrix, class B, class X>
SolveResult cg(const Matrix& A, B b, X x, const Operator<ValueOf<X>, SpaceOf<X>>* M,
               const SolveOptions& options) {
  check_system("cg", A, b, x, options);
  const auto product = [&A](B in, X out) { spmv(A, in, out); };
  return CgOps<ValueOf<X>, SpaceOf<X>>::solve(product, b, x, M, options);
}

}  // namespace detail

/// Solves A x = b by preconditioned conjugate gradients, for Hermitian definite A and M. `x` comes
/// in as the first guess. Runs on x's space, allocates three vectors, and waits. The host looks at
/// the iteration only now and then, which changes no result, but M may be applied a few more times
/// after convergence. Throws DimensionError if the sizes disagree, and ArgumentError if x overlaps
/// b or an option is negative.
template <MatrixLike Matrix, VectorLike B, VectorLike X, class Precond>
  requires(!std::same_as<std::remove_cvref_t<Precond>, SolveOptions>)
SolveResult cg(const Matrix& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
  static_assert(Preconditioner<Precond, detail::ValueOf<X>, detail::SpaceOf<X>>,
                "weft: a preconditioner is called as M(r, z), with views of x's type and space. "
                "Build it from the matrix on that space: weft::Jacobi(A)");
  const auto apply = [&M](auto r, auto z) { M(r, z); };
  const detail::Operator<detail::ValueOf<X>, detail::SpaceOf<X>> precondition(apply);
  return detail::cg(A, detail::input(b), detail::output(x), &precondition, options);
}

/// The same with no preconditioner.
template <MatrixLike Matrix, VectorLike B, VectorLike X>
SolveResult cg(const Matrix& A, const B& b, X&& x, const SolveOptions& options = {}) {
  return detail::cg(A, detail::input(b), detail::output(x), nullptr, options);
}

}  // namespace weft
