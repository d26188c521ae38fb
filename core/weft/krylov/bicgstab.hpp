// options.hpp states the rules that all Krylov methods share.
#pragma once

#include <weft/krylov/detail/solver.hpp>
#include <weft/krylov/options.hpp>

namespace weft {

/// A solver object: its `solve` takes the arguments of `bicgstab`, and reuses the work space.
template <Value T, ExecutionSpace Space>
class BicgstabSolver : public detail::KrylovSolver<T, Space> {
 public:
  BicgstabSolver()
      : BicgstabSolver::KrylovSolver(detail::method_named("BicgstabSolver", "bicgstab")) {}
};

/// BiCGStab, for any square A, preconditioned from the right. An iteration applies A and M twice.
/// Allocates eight vectors, or ten with M.
template <class Matrix, detail::SolverVector B, detail::SolverVector X, detail::NotOptions Precond>
SolveResult bicgstab(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
  return detail::SolverFor<BicgstabSolver, X>().solve(A, b, x, M, options);
}
template <class Matrix, detail::SolverVector B, detail::SolverVector X>
SolveResult bicgstab(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
  return detail::SolverFor<BicgstabSolver, X>().solve(A, b, x, options);
}

}  // namespace weft
