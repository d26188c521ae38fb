// The preconditioners by name. The command and MPI offer whatever is listed here.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include <weft/multigrid/field_split.hpp>
#include <weft/multigrid/multigrid.hpp>
#include <weft/precond/block_jacobi.hpp>
#include <weft/precond/chebyshev.hpp>
#include <weft/precond/direct.hpp>
#include <weft/precond/factors.hpp>
#include <weft/precond/filled_factors.hpp>
#include <weft/precond/gauss_seidel.hpp>
#include <weft/precond/jacobi.hpp>
#include <weft/precond/linear_operator.hpp>
#include <weft/sparse/detail/erased_csr.hpp>

namespace weft {

/// The options of `make_preconditioner`. Each preconditioner ignores those of the others.
struct PreconditionerOptions {
  std::int64_t block_size = 4;      ///< of `block-jacobi`
  double shift = 0;                 ///< of `ilu0`, `ic0`, `ilu` and `ic`, as in `FactorOptions`
  std::int64_t fill = 1;            ///< of `ilu` and `ic`
  MultigridOptions multigrid = {};  ///< of `amg`
  FieldSplitOptions field_split = {};
  DirectOptions direct = {};
};

namespace detail {

/// The registry. Returns `use(entries...)`, where an entry pairs a name with a function that builds
/// that preconditioner from A.
template <class Use>
auto with_preconditioners(const PreconditionerOptions& given, const Use& use) {
  return use(
      std::pair{"jacobi", [&](const auto& A) { return Jacobi(A); }},
      std::pair{"l1-jacobi", [&](const auto& A) { return L1Jacobi(A); }},
      std::pair{"block-jacobi", [&](const auto& A) { return BlockJacobi(A, given.block_size); }},
      std::pair{"chebyshev", [&](const auto& A) { return Chebyshev(A); }},
      std::pair{"sgs", [&](const auto& A) { return SymmetricGaussSeidel(A); }},
      std::pair{"ilu0", [&](const auto& A) { return Ilu0(A, {.shift = given.shift}); }},
      std::pair{"ic0", [&](const auto& A) { return Ic0(A, {.shift = given.shift}); }},
      std::pair{"ilu", [&](const auto& A) { return Ilu(A, {given.fill, given.shift}); }},
      std::pair{"ic", [&](const auto& A) { return Ic(A, {given.fill, given.shift}); }},
      std::pair{"amg", [&](const auto& A) { return Multigrid(A, given.multigrid); }},
      std::pair{"field-split", [&](const auto& A) { return FieldSplit(A, given.field_split); }},
      std::pair{"direct", [&](const auto& A) { return DirectSolver(A, given.direct); }});
}

template <class T, class Space>
LinearOperator<T, Space> preconditioner_named(std::string_view name, const ErasedCsr<T, Space>& A,
                                              const PreconditionerOptions& options) {
  return with_preconditioners(options, [&](const auto&... entries) {
    LinearOperator<T, Space> M;
    ((name == entries.first ? void(M = entries.second(A)) : void()), ...);
    return M;
  });
}

/// Calls `update_values` on what `preconditioner_named` has made.
template <class T, class Space>
void update_preconditioner(LinearOperator<T, Space>& M, const ErasedCsr<T, Space>& A) {
  const auto update = [&](auto* held) {
    if (held != nullptr) held->update_values(A);
  };
  with_preconditioners({}, [&](const auto&... entries) {
    (update(M.template target<decltype(entries.second(A))>()), ...);
  });
}

}  // namespace detail

/// "none", and then the name of each preconditioner.
[[nodiscard]] std::span<const std::string_view> preconditioner_names() noexcept;

/// The preconditioner with one of `preconditioner_names()`, made as its constructor does. Any other
/// name throws ArgumentError, which lists them.
template <MatrixLike Matrix>
[[nodiscard]] LinearOperator<typename Matrix::value_type, typename Matrix::space_type>
make_preconditioner(std::string_view name, const Matrix& A,
                    const PreconditionerOptions& options = {}) {
  if (detail::index_of_name("make_preconditioner", preconditioner_names(), name) == 0) return {};
  return detail::on_csr(A, [&](const detail::AnyCsrOf<Matrix>& csr) {
    using Erased = detail::ErasedCsr<detail::ValueOf<Matrix>, detail::SpaceOf<Matrix>>;
    return detail::preconditioner_named(name, Erased{csr}, options);
  });
}

}  // namespace weft
