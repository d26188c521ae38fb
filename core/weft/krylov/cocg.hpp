// options.hpp states the rules that all Krylov methods share.
#pragma once

#include <weft/krylov/detail/solver.hpp>
#include <weft/krylov/options.hpp>

namespace weft {

/// A solver object: its `solve` takes the arguments of `cocg`, and reuses the work space.
template <Value T, ExecutionSpace Space>
class CocgSolver : public detail::KrylovSolver<T, Space> {
 public:
  CocgSolver() : CocgSolver::KrylovSolver(detail::method_named("CocgSolver", "cocg")) {}
};

/// COCG, for A and M that equal their transposes, with no conjugation. Allocates six vectors.
template <class Matrix, detail::SolverVector B, detail::SolverVector X, detail::NotOptions Precond>
SolveResult cocg(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
  return detail::SolverFor<CocgSolver, X>().solve(A, b, x, M, options);
}
template <class Matrix, detail::SolverVector B, detail::SolverVector X>
SolveResult cocg(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
  return detail::SolverFor<CocgSolver, X>().solve(A, b, x, options);
}

}  // namespace weft
