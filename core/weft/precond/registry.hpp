// Methods and preconditioners by name, for a choice that is made at run time. A new one takes a
// line in `AnySolver` or in `preconditioner_named`, and its name in names.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include <weft/sparse/detail/owned_csr.hpp>
#include <weft/precond/chebyshev.hpp>
#include <weft/precond/factors.hpp>
#include <weft/precond/jacobi.hpp>
#include <weft/krylov/detail/solver.hpp>
#include <weft/precond/linear_operator.hpp>
#include <weft/solvers/names.hpp>

namespace weft {

namespace detail {

/// A valid CSR matrix with its index types erased, so that code for it is instantiated once.
template <class T, class Space>
struct ErasedCsr {
  using value_type = T;
  using space_type = Space;

  AnyCsr<T, Space> csr;

  [[nodiscard]] Space space() const { return csr.space; }
  [[nodiscard]] std::int64_t rows() const { return csr.rows; }
  [[nodiscard]] std::int64_t cols() const { return csr.cols; }

  friend void multiply_into(const ErasedCsr& A, const Spmv<T, Space>& product) {
    A.csr.visit([&](auto view) { multiply_into(view, product); });
  }
  friend void lend_csr(const ErasedCsr& A, CsrUser<T, Space> use) { use(A.csr); }
};

template <class T, class Space>
LinearOperator<T, Space> preconditioner_named(std::string_view name, const ErasedCsr<T, Space>& A,
                                              const PreconditionerOptions& options) {
  if (name == "jacobi") return Jacobi(A);
  if (name == "block-jacobi") return BlockJacobi(A, options.block_size);
  if (name == "chebyshev") return Chebyshev(A);
  if (name == "sgs") return SymmetricGaussSeidel(A);
  if (name == "ilu0") return Ilu0(A, {.shift = options.shift});
  if (name == "ic0") return Ic0(A, {.shift = options.shift});
  return {};
}

}  // namespace detail

/// The preconditioner with one of `preconditioner_names`, made as its constructor does. Any other
/// name throws ArgumentError, which lists them.
template <MatrixLike Matrix>
[[nodiscard]] LinearOperator<typename Matrix::value_type, typename Matrix::space_type>
make_preconditioner(std::string_view name, const Matrix& A,
                    const PreconditionerOptions& options = {}) {
  if (detail::place_of_name("make_preconditioner", preconditioner_names, name) == 0) return {};
  return detail::on_csr(A, [&](const detail::AnyCsrOf<Matrix>& csr) {
    using Erased = detail::ErasedCsr<detail::ValueOf<Matrix>, detail::SpaceOf<Matrix>>;
    return detail::preconditioner_named(name, Erased{csr}, options);
  });
}

/// The solver object with one of `method_names`. Any other name throws ArgumentError, which lists
/// them.
template <Value T, ExecutionSpace Space>
class AnySolver {
 public:
  explicit AnySolver(std::string_view method)
      : solver_(make(detail::place_of_name("AnySolver", method_names, method))) {}

  template <class Matrix, detail::SolverVector B, detail::SolverVector X,
            detail::NotOptions Precond>
  SolveResult solve(Matrix&& A, const B& b, X&& x, Precond&& M, const SolveOptions& options = {}) {
    return std::visit([&](auto& solver) { return solver.solve(A, b, x, M, options); }, solver_);
  }

  template <class Matrix, detail::SolverVector B, detail::SolverVector X>
  SolveResult solve(Matrix&& A, const B& b, X&& x, const SolveOptions& options = {}) {
    return solve(A, b, x, LinearOperator<T, Space>(), options);
  }

 private:
  // In the order of their names.
  using Solvers = std::variant<CgSolver<T, Space>, BicgstabSolver<T, Space>, GmresSolver<T, Space>>;
  static_assert(std::variant_size_v<Solvers> == method_names.size());

  template <std::size_t first = 0>
  static Solvers make(std::size_t place) {
    if constexpr (first + 1 < method_names.size()) {
      if (place > first) return make<first + 1>(place);
    }
    return Solvers(std::in_place_index<first>);
  }

  Solvers solver_;
};

/// A solver as a preconditioner: z is what `method` makes of A z = r from zero, whether or not it
/// converges. That isn't linear in r, so the outer method must be GMRES. It waits, and serves one
/// thread at a time.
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
