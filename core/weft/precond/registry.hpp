// The preconditioners by name. The command and MPI offer whatever is listed here.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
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
#include <weft/precond/schwarz.hpp>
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
  SchwarzOptions schwarz = {};  ///< of `sgs` and the incomplete factors, for a distributed matrix
};

namespace detail {

/// `P` itself for a matrix in one process, and on each rank's subdomain for a distributed one.
template <template <class, class> class P, AnyMatrix Matrix, class... Arguments>
auto on_subdomains(const Matrix& A, [[maybe_unused]] const SchwarzOptions& options,
                   const Arguments&... arguments) {
  if constexpr (DistributedMatrixLike<Matrix>) {
    return schwarz<P>(A, options, arguments...);
  } else {
    return P<ValueOf<Matrix>, SpaceOf<Matrix>>(A, arguments...);
  }
}

/// The registry. Returns `use(entries...)`, where an entry pairs a name with a function that builds
/// that preconditioner from A, or that takes no distributed matrix.
template <class Use>
auto with_preconditioners(const PreconditionerOptions& given, const Use& use) {
  const SchwarzOptions& overlap = given.schwarz;
  const FactorOptions unfilled{.shift = given.shift};
  const FillOptions filled{given.fill, given.shift};
  return use(
      std::pair{"jacobi", [&](const auto& A) { return Jacobi(A); }},
      std::pair{"l1-jacobi", [&](const auto& A) { return L1Jacobi(A); }},
      std::pair{"block-jacobi",
                [&](const auto& A) {
                  return on_subdomains<BlockJacobi>(A, {.overlap = 0}, given.block_size);
                }},
      std::pair{"chebyshev", [&](const auto& A) { return Chebyshev(A); }},
      std::pair{"sgs",
                [&](const auto& A) { return on_subdomains<SymmetricGaussSeidel>(A, overlap); }},
      std::pair{"ilu0", [&](const auto& A) { return on_subdomains<Ilu0>(A, overlap, unfilled); }},
      std::pair{"ic0", [&](const auto& A) { return on_subdomains<Ic0>(A, overlap, unfilled); }},
      std::pair{"ilu", [&](const auto& A) { return on_subdomains<Ilu>(A, overlap, filled); }},
      std::pair{"ic", [&](const auto& A) { return on_subdomains<Ic>(A, overlap, filled); }},
      std::pair{"amg", [&](const auto& A) { return Multigrid(A, given.multigrid); }},
      std::pair{"field-split",
                [&](const MatrixLike auto& A) { return FieldSplit(A, given.field_split); }},
      std::pair{"direct", [&](const MatrixLike auto& A) { return DirectSolver(A, given.direct); }});
}

template <AnyMatrix Matrix>
using OperatorFor = LinearOperator<typename Matrix::value_type, typename Matrix::space_type>;

template <AnyMatrix Matrix>
OperatorFor<Matrix> preconditioner_named(std::string_view name, const Matrix& A,
                                         const PreconditionerOptions& options) {
  OperatorFor<Matrix> M;
  const auto make = [&]<class Make>(const Make& from) {
    if constexpr (std::invocable<Make, Matrix>) {
      M = from(A);
    } else {
      fail<ArgumentError>("`precond=", name, "` takes no distributed matrix; try amg or ilu");
    }
  };
  with_preconditioners(options, [&](const auto&... entries) {
    ((name == entries.first ? make(entries.second) : void()), ...);
  });
  return M;
}

/// Calls `update_values` on what `preconditioner_named` has made.
template <AnyMatrix Matrix>
void update_preconditioner(OperatorFor<Matrix>& M, const Matrix& A) {
  const auto update = [&]<class Make>(const Make& /*from*/) {
    if constexpr (std::invocable<Make, Matrix>) {
      if (auto* held = M.template target<std::invoke_result_t<Make, Matrix>>())
        held->update_values(A);
    }
  };
  with_preconditioners({}, [&](const auto&... entries) { (update(entries.second), ...); });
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

/// Collective. `jacobi`, `l1-jacobi`, `chebyshev` and `amg` have the bits of one process.
/// `field-split` and `direct` throw ArgumentError, and the rest are a `Schwarz`, which depends on
/// the partition.
template <DistributedMatrixLike Matrix>
[[nodiscard]] detail::OperatorFor<Matrix> make_preconditioner(
    std::string_view name, const Matrix& A, const PreconditionerOptions& options = {}) {
  const char* op = "make_preconditioner";
  return together(&A.partition(), [&] {
    const auto number = detail::index_of_name(op, preconditioner_names(), name);
    require_same(communicator_of(A.partition()), op,
                 {{"the number of the name", static_cast<double>(number)}});
    return detail::preconditioner_named(name, rank_matrix(A), options);
  });
}

}  // namespace weft
