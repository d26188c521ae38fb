#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <weft/precond/detail/inverse.hpp>

namespace weft {

struct DirectOptions {
  /// The most host memory that the factors may be predicted to take.
  std::int64_t max_bytes = std::int64_t{2} << 30;
  /// A singular A may have this many null vectors. M^-1 then leaves out what A can't give.
  std::int64_t max_nullity = 0;
};

/// Whether weft was built with SuiteSparse, and this machine has it. The first call loads it.
[[nodiscard]] bool has_direct_solver();

namespace detail {

/// What the symbolic analysis predicts. For LU of an unsymmetric pattern, it is an upper bound.
struct FactorCost {
  double entries;
  double flops;
  double bytes;
};

/// It is made with the analysis alone, and can't be applied before `factorise`.
template <class T, class Space>
struct DirectInverse : Inverse<T, Space> {
  [[nodiscard]] virtual FactorCost cost() const = 0;
  virtual void factorise() = 0;
  [[nodiscard]] virtual std::int64_t nullity() const = 0;
};

template <class T, class Space>
struct DirectOps {
  static std::unique_ptr<DirectInverse<T, Space>> analyse(const AnyCsr<T, Space>& A,
                                                          const DirectOptions& options);
};

}  // namespace detail

/// M = A, by a sparse factorisation on one thread of the host, in double precision: CHOLMOD's
/// Cholesky if A is Hermitian and definite, and otherwise UMFPACK's LU. It has the members of the
/// other preconditioners. `M(r, z)` waits, and z may be r. It serves one thread at a time.
///
/// Its bits are the same on every space of one machine, and depend on that machine's BLAS.
///
/// Making it and `update_values` throw PivotError if A has more than `max_nullity` null vectors to
/// its own precision or isn't finite, LimitError if the factors would pass `max_bytes`, and
/// ArgumentError unless `has_direct_solver()`.
template <Value T, ExecutionSpace Space>
class DirectSolver : public detail::InverseOwner<T, Space> {
  using Inverse = detail::DirectInverse<T, Space>;

 public:
  static constexpr detail::OperatorTraits traits{.is_replayable = false, .hides_errors = true};

  template <MatrixLike Matrix>
  explicit DirectSolver(const Matrix& A, const DirectOptions& options = {})
      : DirectSolver::InverseOwner("DirectSolver", A, [&](const detail::AnyCsr<T, Space>& csr) {
          return factorised(detail::DirectOps<T, Space>::analyse(csr, options));
        }) {}

  /// From an analysis of A.
  template <MatrixLike Matrix>
  DirectSolver(detail::Unchecked /*tag*/, const Matrix& A, std::unique_ptr<Inverse> analysed)
      : DirectSolver::InverseOwner("DirectSolver", A, [&](const detail::AnyCsr<T, Space>& /*csr*/) {
          return factorised(std::move(analysed));
        }) {}

  /// The dimension of A's null space, to working precision.
  [[nodiscard]] std::int64_t nullity() const {
    return this->inverse() != nullptr ? static_cast<const Inverse*>(this->inverse())->nullity() : 0;
  }

 private:
  static std::unique_ptr<Inverse> factorised(std::unique_ptr<Inverse> inverse) {
    inverse->factorise();
    return inverse;
  }
};

template <MatrixLike Matrix>
DirectSolver(const Matrix&, const DirectOptions& = {})
    -> DirectSolver<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
