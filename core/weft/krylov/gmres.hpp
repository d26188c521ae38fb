// options.hpp states the rules that all Krylov methods share.
#pragma once

#include <weft/krylov/detail/solver.hpp>
#include <weft/krylov/options.hpp>

namespace weft {

/// A solver object: its `solve` takes the arguments of `gmres`, and reuses the work space.
template <Value T, ExecutionSpace Space>
class GmresSolver : public detail::KrylovSolver<T, Space> {
 public:
  GmresSolver() : GmresSolver::KrylovSolver(detail::method_named("GmresSolver", "gmres")) {}
};

/// Restarted GMRES, for any square A, preconditioned from the right. It is flexible: M may differ
/// from call to call. Allocates `options.restart + 4` vectors, and `restart` more with M.
template <class Matrix, detail::SolverVector B, detail::SolverVector X, detail::NotOptions Precond>
SolveResult gmres(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
  return detail::SolverFor<GmresSolver, X>().solve(A, b, x, M, options);
}
template <class Matrix, detail::SolverVector B, detail::SolverVector X>
SolveResult gmres(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
  return detail::SolverFor<GmresSolver, X>().solve(A, b, x, options);
}

}  // namespace weft
