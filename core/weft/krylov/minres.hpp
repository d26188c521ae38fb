// options.hpp states the rules that all Krylov methods share.
#pragma once

#include <weft/krylov/detail/solver.hpp>
#include <weft/krylov/options.hpp>

namespace weft {

/// A solver object: its `solve` takes the arguments of `minres`, and reuses the work space.
template <Value T, ExecutionSpace Space>
class MinresSolver : public detail::KrylovSolver<T, Space> {
 public:
  MinresSolver() : MinresSolver::KrylovSolver(detail::method_named("MinresSolver", "minres")) {}
};

/// MINRES, for a Hermitian A that may be indefinite, and a Hermitian definite M. Allocates ten
/// vectors.
template <class Matrix, detail::SolverVector B, detail::SolverVector X, detail::NotOptions Precond>
SolveResult minres(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
  return detail::SolverFor<MinresSolver, X>().solve(A, b, x, M, options);
}
template <class Matrix, detail::SolverVector B, detail::SolverVector X>
SolveResult minres(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
  return detail::SolverFor<MinresSolver, X>().solve(A, b, x, options);
}

}  // namespace weft
