// Krylov methods by name, for a choice that is made at run time.
#pragma once

#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include <weft/dense/elementwise.hpp>
#include <weft/krylov/detail/solver.hpp>
#include <weft/precond/linear_operator.hpp>

namespace weft {

/// "cg", "bicgstab", "gmres", "minres", "fcg", "cocg", and any that a later version adds.
[[nodiscard]] std::span<const std::string_view> method_names() noexcept;

/// The solver object for one of `method_names()`. Any other name throws an ArgumentError that lists
/// the valid names.
template <Value T, ExecutionSpace Space>
class AnySolver : public detail::KrylovSolver<T, Space> {
 public:
  explicit AnySolver(std::string_view method)
      : AnySolver::KrylovSolver(detail::method_named("AnySolver", method)) {}
};

/// A solver as a preconditioner: it runs `method` on A z = r from z = 0, whether or not that
/// converges. z isn't linear in r, so the outer method must be flexible: `gmres` or `fcg`. It
/// serves one thread at a time, and waits, so the outer solve mustn't set `capture_callables`.
template <Value T, ExecutionSpace Space>
[[nodiscard]] LinearOperator<T, Space> inner_solve(std::string_view method,
                                                   std::type_identity_t<LinearOperator<T, Space>> A,
                                                   std::type_identity_t<LinearOperator<T, Space>> M,
                                                   SolveOptions options) {
  return
      [solver = AnySolver<T, Space>(method), A = std::move(A), M = std::move(M),
       options = std::move(options)](VectorView<const T, Space> r, VectorView<T, Space> z) mutable {
        set_zero(z);
        solver.solve(A, r, z, M, options);
      };
}

}  // namespace weft
