// options.hpp states the rules that all Krylov methods share.
#pragma once

#include <weft/krylov/detail/solver.hpp>
#include <weft/krylov/options.hpp>

namespace weft {

/// A solver object: its `solve` takes the arguments of `cg`, and reuses the work space.
template <Value T, ExecutionSpace Space>
class CgSolver : public detail::KrylovSolver<T, Space> {
 public:
  CgSolver() : CgSolver::KrylovSolver(detail::method_named("CgSolver", "cg")) {}
};

/// Conjugate gradients, for Hermitian definite A and M. Allocates six vectors.
template <class Matrix, detail::SolverVector B, detail::SolverVector X, detail::NotOptions Precond>
SolveResult cg(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
  return detail::SolverFor<CgSolver, X>().solve(A, b, x, M, options);
}
template <class Matrix, detail::SolverVector B, detail::SolverVector X>
SolveResult cg(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
  return detail::SolverFor<CgSolver, X>().solve(A, b, x, options);
}

}  // namespace weft
