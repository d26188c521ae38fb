// options.hpp states the rules that all Krylov methods share.
#pragma once

#include <weft/krylov/detail/solver.hpp>
#include <weft/krylov/options.hpp>

namespace weft {

/// A solver object: its `solve` takes the arguments of `fcg`, and reuses the work space.
template <Value T, ExecutionSpace Space>
class FcgSolver : public detail::KrylovSolver<T, Space> {
 public:
  FcgSolver() : FcgSolver::KrylovSolver(detail::method_named("FcgSolver", "fcg")) {}
};

/// Flexible CG, for a Hermitian definite A, and an M that may vary, such as an `inner_solve`.
/// Allocates seven vectors.
template <class Matrix, detail::SolverVector B, detail::SolverVector X, detail::NotOptions Precond>
SolveResult fcg(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
  return detail::SolverFor<FcgSolver, X>().solve(A, b, x, M, options);
}
template <class Matrix, detail::SolverVector B, detail::SolverVector X>
SolveResult fcg(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
  return detail::SolverFor<FcgSolver, X>().solve(A, b, x, options);
}

}  // namespace weft
