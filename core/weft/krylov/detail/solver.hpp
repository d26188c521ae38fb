// The Krylov solvers of A x = b. `A` is a matrix in any format or an `Operator`, and so is the
// preconditioner `M`, which may be left out. `x` comes in as the first guess, and stays finite if
// the input is. A solve runs on x's space, and waits. The host looks at the iteration only now and
// then, which changes no result, but A and M may be applied a few more times after convergence, and
// to vectors that probe them. Sizes that disagree throw DimensionError, a view with a bad index
// StructureError, and an x that overlaps b or an option out of range ArgumentError. With an operand
// of weft/mpi.hpp, all its ranks make the call together.
#pragma once

#include <atomic>
#include <concepts>
#include <optional>
#include <type_traits>

#include <weft/dense/detail/operands.hpp>
#include <weft/krylov/detail/system.hpp>
#include <weft/precond/linear_operator.hpp>
#include <weft/krylov/options.hpp>

namespace weft {

namespace detail {

template <class M>
concept NotOptions = !std::same_as<std::remove_cvref_t<M>, SolveOptions>;

template <class X>
concept SolverVector = VectorLike<X> || Distributed<X>;

template <class F>
inline constexpr bool is_linear_operator = false;
template <class T, class Space>
inline constexpr bool is_linear_operator<LinearOperator<T, Space>> = true;

/// Holds a solver object for one solve, which would spoil the work space of any other.
class ExclusiveUse {
 public:
  ExclusiveUse(const char* op, bool& in_use) : in_use_(in_use) {
    if (in_use_.exchange(true)) {
      fail<ArgumentError>(op, ": this solver object is already in a solve; an inner solve, or one ",
                          "on another thread, needs an object of its own");
    }
  }
  ExclusiveUse(const ExclusiveUse&) = delete;
  ExclusiveUse& operator=(const ExclusiveUse&) = delete;
  ~ExclusiveUse() { in_use_ = false; }

 private:
  std::atomic_ref<bool> in_use_;
};

template <Method method, class T, class Space>
class Solver {
 public:
  template <class Matrix, SolverVector B, SolverVector X, NotOptions Precond>
  SolveResult solve(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
    return dispatch(A, b, x, &M, options);
  }

  template <class Matrix, SolverVector B, SolverVector X>
  SolveResult solve(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
    return dispatch(A, b, x, nullptr, options);
  }

 private:
  static constexpr const char* op = name_of(method);
  using Any = AnyOperator<T, Space>;

  template <class Matrix, class B, class X, class Precond>
  SolveResult dispatch(Matrix& A, const B& b, X& x, Precond M, const SolveOptions& options) {
    assert_value_type<T, ValueOf<B>, ValueOf<X>>();
    static_assert(std::same_as<SpaceOf<X>, Space>, "weft: x must be on the solver's space");
    static_assert(!Distributed<std::remove_pointer_t<Precond>>,
                  "weft: M works on this rank's parts. Make it with local_preconditioner, or "
                  "call spmv with the distributed matrix from a callable");
    const auto local = [&](auto&& own_A, auto own_b, VectorView<T, Space> own_x,
                           const SolveOptions& agreed, const Ranks<RealOf<T>>* ranks) {
      return run(own_A, own_b, own_x, M, agreed, ranks);
    };
    if constexpr (Distributed<Matrix> || Distributed<B> || Distributed<X>) {
      return solve_together(method, A, b, x, options, local);
    } else {
      return local(A, input(b), output(x), options, nullptr);
    }
  }

  /// `M` is a pointer, or `nullptr`.
  template <class Matrix, class B, class Precond>
  SolveResult run(Matrix& A, B b, VectorView<T, Space> x, [[maybe_unused]] Precond M,
                  const SolveOptions& options, const Ranks<RealOf<T>>* ranks) {
    const ExclusiveUse use(op, in_use_);
    return lend("A", A, x, options, [&](const Any& any_A) {
      check_conform(op, "b", b, "x", x);
      check_disjoint(op, "b", footprint(b), "x", footprint(x));
      check_options(op, options);
      if (!workspace_ || workspace_->memory.space() != x.space()) {
        workspace_ = Workspace<Space>{Buffer<std::byte, Space>(x.space())};
      }
      const auto solve_with = [&](const Any* any_M) {
        return SolverOps<T, Space, method>::solve({any_A, any_M, b, x, ranks}, options,
                                                  *workspace_);
      };
      if constexpr (std::is_null_pointer_v<Precond>) {
        return solve_with(nullptr);
      } else {
        if constexpr (is_linear_operator<std::remove_cvref_t<decltype(*M)>>) {
          if (M->is_identity()) return solve_with(nullptr);
        }
        return lend("M", *M, x, options, [&](const Any& any) { return solve_with(&any); });
      }
    });
  }

  template <class F>
  static SolveResult lend(const char* name, F& f, VectorView<T, Space> x,
                          const SolveOptions& options, FunctionRef<SolveResult(const Any&)> use) {
    if constexpr (is_linear_operator<std::remove_const_t<F>>) {
      static_assert(std::same_as<std::remove_const_t<F>, LinearOperator<T, Space>>,
                    "weft: a LinearOperator must have x's type and space");
      return f.lend(Unchecked{}, op, name, x, options, use);
    } else {
      return with_operator(op, name, f, x, options, use);
    }
  }

  std::optional<Workspace<Space>> workspace_;
  bool in_use_ = false;
};

template <Method method, class X>
using SolverFor = Solver<method, ValueOf<X>, SpaceOf<X>>;

}  // namespace detail

/// A solver object has `solve`, with the arguments of the function below, and keeps its work space.
/// A later solve that is no larger, on the same space instance, allocates nothing. It is move-only,
/// and serves one solve at a time: a second throws ArgumentError.
template <Value T, ExecutionSpace Space>
class CgSolver : public detail::Solver<detail::Method::cg, T, Space> {};
template <Value T, ExecutionSpace Space>
class BicgstabSolver : public detail::Solver<detail::Method::bicgstab, T, Space> {};
template <Value T, ExecutionSpace Space>
class GmresSolver : public detail::Solver<detail::Method::gmres, T, Space> {};

/// Conjugate gradients, for Hermitian definite A and M. Allocates six vectors.
template <class Matrix, detail::SolverVector B, detail::SolverVector X, detail::NotOptions Precond>
SolveResult cg(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
  return detail::SolverFor<detail::Method::cg, X>().solve(A, b, x, M, options);
}
template <class Matrix, detail::SolverVector B, detail::SolverVector X>
SolveResult cg(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
  return detail::SolverFor<detail::Method::cg, X>().solve(A, b, x, options);
}

/// BiCGStab, for any square A, preconditioned from the right. An iteration applies A and M twice.
/// Allocates eight vectors, or ten with M.
template <class Matrix, detail::SolverVector B, detail::SolverVector X, detail::NotOptions Precond>
SolveResult bicgstab(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
  return detail::SolverFor<detail::Method::bicgstab, X>().solve(A, b, x, M, options);
}
template <class Matrix, detail::SolverVector B, detail::SolverVector X>
SolveResult bicgstab(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
  return detail::SolverFor<detail::Method::bicgstab, X>().solve(A, b, x, options);
}

/// Restarted GMRES, for any square A, preconditioned from the right. It is flexible: M may differ
/// from call to call. Allocates `options.restart + 4` vectors, and `restart` more with M.
template <class Matrix, detail::SolverVector B, detail::SolverVector X, detail::NotOptions Precond>
SolveResult gmres(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
  return detail::SolverFor<detail::Method::gmres, X>().solve(A, b, x, M, options);
}
template <class Matrix, detail::SolverVector B, detail::SolverVector X>
SolveResult gmres(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
  return detail::SolverFor<detail::Method::gmres, X>().solve(A, b, x, options);
}

}  // namespace weft
