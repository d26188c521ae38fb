// The Krylov solvers of A x = b. `A` is a matrix in any format or an `Operator`, and so is the
// preconditioner `M`, which may be left out. `x` comes in as the first guess, and stays finite if
// the input is. A solve runs on x's space, and waits. The host looks at the iteration only now and
// then, which changes no result, but A and M may be applied a few more times after convergence.
// Sizes that disagree throw DimensionError, and an x that overlaps b or an option out of range
// ArgumentError.
#pragma once

#include <concepts>
#include <optional>
#include <type_traits>

#include <weft/detail/operands.hpp>
#include <weft/detail/system.hpp>
#include <weft/solvers/solve.hpp>

namespace weft {

namespace detail {

template <class M>
concept NotOptions = !std::same_as<std::remove_cvref_t<M>, SolveOptions>;

template <Method method, class T, class Space>
class Solver {
 public:
  template <class Matrix, VectorLike B, VectorLike X, NotOptions Precond>
  SolveResult solve(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
    return with_operator(op, "M", M, checked(x), options, [&](const AnyOperator<T, Space>& any) {
      return run(A, &any, input(b), checked(x), options);
    });
  }

  template <class Matrix, VectorLike B, VectorLike X>
  SolveResult solve(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
    return run(A, nullptr, input(b), checked(x), options);
  }

 private:
  static constexpr const char* op = name_of(method);

  template <class X>
  static VectorView<T, Space> checked(X& x) {
    assert_value_type<T, ValueOf<X>>();
    static_assert(std::same_as<SpaceOf<X>, Space>, "weft: x must be on the solver's space");
    return output(x);
  }

  template <class Matrix, class B>
  SolveResult run(Matrix& A, const AnyOperator<T, Space>* M, B b, VectorView<T, Space> x,
                  const SolveOptions& options) {
    assert_same_type<T, ValueOf<B>>();
    return with_operator(op, "A", A, x, options, [&](const AnyOperator<T, Space>& any) {
      check_conform(op, "b", b, "x", x);
      check_disjoint(op, "b", footprint(b), "x", footprint(x));
      check_options(op, options);
      if (!workspace_ || workspace_->memory.space() != x.space()) {
        workspace_ = Workspace<Space>{Buffer<std::byte, Space>(x.space())};
      }
      return SolverOps<T, Space, method>::solve({any, M, b, x}, options, *workspace_);
    });
  }

  std::optional<Workspace<Space>> workspace_;
};

template <Method method, class X>
using SolverFor = Solver<method, ValueOf<X>, SpaceOf<X>>;

}  // namespace detail

/// A solver object has `solve`, with the arguments of the function below, and keeps its work space.
/// A later solve that is no larger, on the same space instance, allocates nothing. It is move-only,
/// and serves one solve at a time.
template <Value T, ExecutionSpace Space>
class CgSolver : public detail::Solver<detail::Method::cg, T, Space> {};
template <Value T, ExecutionSpace Space>
class BicgstabSolver : public detail::Solver<detail::Method::bicgstab, T, Space> {};
template <Value T, ExecutionSpace Space>
class GmresSolver : public detail::Solver<detail::Method::gmres, T, Space> {};

/// Conjugate gradients, for Hermitian definite A and M. Allocates three vectors.
template <class Matrix, VectorLike B, VectorLike X, detail::NotOptions Precond>
SolveResult cg(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
  return detail::SolverFor<detail::Method::cg, X>().solve(A, b, x, M, options);
}
template <class Matrix, VectorLike B, VectorLike X>
SolveResult cg(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
  return detail::SolverFor<detail::Method::cg, X>().solve(A, b, x, options);
}

/// BiCGStab, for any square A, preconditioned from the right. An iteration applies A and M twice.
/// Allocates five vectors, or seven with M.
template <class Matrix, VectorLike B, VectorLike X, detail::NotOptions Precond>
SolveResult bicgstab(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
  return detail::SolverFor<detail::Method::bicgstab, X>().solve(A, b, x, M, options);
}
template <class Matrix, VectorLike B, VectorLike X>
SolveResult bicgstab(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
  return detail::SolverFor<detail::Method::bicgstab, X>().solve(A, b, x, options);
}

/// Restarted GMRES, for any square A, preconditioned from the right. It is flexible: M may differ
/// from call to call. Allocates `options.restart + 1` vectors, or twice that with M.
template <class Matrix, VectorLike B, VectorLike X, detail::NotOptions Precond>
SolveResult gmres(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
  return detail::SolverFor<detail::Method::gmres, X>().solve(A, b, x, M, options);
}
template <class Matrix, VectorLike B, VectorLike X>
SolveResult gmres(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
  return detail::SolverFor<detail::Method::gmres, X>().solve(A, b, x, options);
}

}  // namespace weft
