// Products of three sparse matrices, such as multigrid's coarse operators. Each is bitwise equal to
// `spgemm(R, spgemm(A, P))`, and holds A P while it runs.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/dense/elementwise.hpp>
#include <weft/sparse/spgemm.hpp>
#include <weft/sparse/transpose.hpp>

namespace weft {

namespace detail {

template <class R, class A, class P>
using CsrForThree = CsrForBoth<R, CsrForBoth<A, P>>;

template <class MatrixR, class MatrixA, class MatrixP>
void check_three_factors(const char* op, const MatrixR& R, const MatrixA& A, const MatrixP& P) {
  check_factors(op, "R", R, "A", A);
  check_factors(op, "A", A, "P", P);
}

template <class MatrixA, class MatrixP>
void check_galerkin_factors(const char* op, const MatrixA& A, const MatrixP& P) {
  check_factors(op, "A", A, "P", P);
  if (A.rows() != A.cols())
    fail<DimensionError>(op, ": A is ", A.rows(), " x ", A.cols(), ", but must be square");
}

template <class MatrixR, class MatrixA, class MatrixP>
CsrForThree<MatrixR, MatrixA, MatrixP> multiply_three(const char* op, const MatrixR& R,
                                                      const MatrixA& A, const MatrixP& P) {
  using Result = CsrForThree<MatrixR, MatrixA, MatrixP>;
  using Ops = SpgemmOps<ValueOf<MatrixA>, SpaceOf<MatrixA>>;
  return adopt<Result>(op, on_csr(R, [&](const auto& r) {
                         return on_both(A, P, [&](const auto& a, const auto& p) {
                           return Ops::multiply_three(op, r, a, p, entry_limit<Result>());
                         });
                       }));
}

template <CsrLike Matrix>
DerivedPattern<SpaceOf<Matrix>> transposed_pattern(const char* op, const Matrix& P) {
  Vector<typename Matrix::offset_type, SpaceOf<Matrix>> origins(P.space());
  const auto R = TransposeOpsFor<Matrix>::transpose(P.view(), false, &origins);
  return {PatternOps<SpaceOf<Matrix>>::copy(op, AnyCsrOf<Matrix>(R)), std::move(origins)};
}

/// The symbolic phases of R (A P), and room for the values of A P.
template <class T, class Space>
class ThreeFactors {
 public:
  ThreeFactors(const char* op, const AnyPattern<Space>& R, const AnyPattern<Space>& A,
               const AnyPattern<Space>& P, EntryLimit limit)
      : right_(SpgemmPatternOps<Space>::analyse(op, A, P, limit.intermediate("A P"))),
        whole_(SpgemmPatternOps<Space>::analyse(op, R, right_.pattern.view(), limit.beside(A, P))),
        ap_(A.space, right_.pattern.view().entries(), uninitialized) {}

  [[nodiscard]] const StudiedPattern<Space>& result() const { return whole_.pattern; }

  void multiply(const char* op, const T* r, const T* a, const T* p, VectorView<T, Space> c) {
    SpgemmOps<T, Space>::repeat(op, right_, a, p, ap_.view().on(c.space()));
    SpgemmOps<T, Space>::repeat(op, whole_, r, ap_.data(), c);
  }

 private:
  SymbolicProduct<Space> right_;
  SymbolicProduct<Space> whole_;
  Vector<T, Space> ap_;
};

}  // namespace detail

/// R A P as a new CSR matrix, on R's space. It allocates and waits, and throws as `spgemm` does.
template <MatrixLike MatrixR, MatrixLike MatrixA, MatrixLike MatrixP>
[[nodiscard]] detail::CsrForThree<MatrixR, MatrixA, MatrixP> triple_product(const MatrixR& R,
                                                                            const MatrixA& A,
                                                                            const MatrixP& P) {
  const char* op = "triple_product";
  detail::check_three_factors(op, R, A, P);
  return detail::multiply_three(op, R, A, P);
}

/// `triple_product(adjoint(P), A, P)`, for a square A. For real values, the adjoint is the
/// transpose.
template <MatrixLike MatrixA, MatrixLike MatrixP>
[[nodiscard]] detail::CsrForBoth<MatrixA, MatrixP> galerkin_product(const MatrixA& A,
                                                                    const MatrixP& P) {
  const char* op = "galerkin_product";
  detail::check_galerkin_factors(op, A, P);
  return detail::multiply_three(op, adjoint(P), A, P);
}

/// Is to `triple_product` what `SpgemmPlan` is to `spgemm`. It also holds the values of A P, so it
/// has a value type, and serves one call at a time.
template <Value T, ExecutionSpace Space>
class TripleProductPlan {
 public:
  /// Runs the symbolic phases, which allocates and waits. Throws as `triple_product` does.
  template <CsrLike MatrixR, CsrLike MatrixA, CsrLike MatrixP>
  TripleProductPlan(const MatrixR& R, const MatrixA& A, const MatrixP& P)
      : r_((detail::check_three_factors(op, R, A, P), op), R),
        a_(op, A),
        p_(op, P),
        product_(op, r_.view(), a_.view(), p_.view(),
                 detail::entry_limit<detail::CsrForThree<MatrixR, MatrixA, MatrixP>>()) {}

  /// R A P as a new matrix, on R's space. It allocates and waits.
  template <CsrLike MatrixR, CsrLike MatrixA, CsrLike MatrixP>
  [[nodiscard]] auto multiply(const MatrixR& R, const MatrixA& A, const MatrixP& P) {
    auto C = detail::blank_result<detail::CsrForThree<MatrixR, MatrixA, MatrixP>>(
        op, product_.result(), R, A, P);
    multiply(R, A, P, C);
    C.space().fence();
    return C;
  }

  /// Overwrites the values of `C`, as `SpgemmPlan::multiply` does.
  template <CsrLike MatrixR, CsrLike MatrixA, CsrLike MatrixP, CsrLike MatrixC>
  void multiply(const MatrixR& R, const MatrixA& A, const MatrixP& P, MatrixC&& C) {
    using detail::PlanOperand;
    detail::assert_same_type<T, detail::ValueOf<MatrixC>>();
    const auto out = detail::output(C);
    detail::check_plan_operands(op, PlanOperand{"C", out, product_.result()},
                                PlanOperand{"R", R, r_}, PlanOperand{"A", A, a_},
                                PlanOperand{"P", P, p_});
    product_.multiply(op, R.values().data(), A.values().data(), P.values().data(), out.values());
  }

 private:
  static constexpr const char* op = "TripleProductPlan";

  detail::StudiedPattern<Space> r_;
  detail::StudiedPattern<Space> a_;
  detail::StudiedPattern<Space> p_;
  detail::ThreeFactors<T, Space> product_;
};

template <CsrLike MatrixR, CsrLike MatrixA, CsrLike MatrixP>
TripleProductPlan(const MatrixR&, const MatrixA&, const MatrixP&)
    -> TripleProductPlan<typename MatrixA::value_type, typename MatrixA::space_type>;

/// The same for `galerkin_product`. It also holds the adjoint of P, which each call refreshes.
template <Value T, ExecutionSpace Space>
class GalerkinPlan {
 public:
  /// Runs the symbolic phases, which allocates and waits. Throws as `galerkin_product` does.
  template <CsrLike MatrixA, CsrLike MatrixP>
  GalerkinPlan(const MatrixA& A, const MatrixP& P)
      : a_((detail::check_galerkin_factors(op, A, P), op), A),
        p_(op, P),
        r_(detail::transposed_pattern(op, P)),
        r_values_(P.space(), P.entries(), uninitialized),
        product_(op, r_.pattern.view(), a_.view(), p_.view(),
                 detail::entry_limit<detail::CsrForBoth<MatrixA, MatrixP>>()) {}

  /// P' A P as a new matrix, on A's space. It allocates and waits.
  template <CsrLike MatrixA, CsrLike MatrixP>
  [[nodiscard]] detail::CsrForBoth<MatrixA, MatrixP> multiply(const MatrixA& A, const MatrixP& P) {
    auto C =
        detail::blank_result<detail::CsrForBoth<MatrixA, MatrixP>>(op, product_.result(), A, P);
    multiply(A, P, C);
    C.space().fence();
    return C;
  }

  /// Overwrites the values of `C`, as `SpgemmPlan::multiply` does.
  template <CsrLike MatrixA, CsrLike MatrixP, CsrLike MatrixC>
  void multiply(const MatrixA& A, const MatrixP& P, MatrixC&& C) {
    using detail::PlanOperand;
    detail::assert_same_type<T, detail::ValueOf<MatrixC>>();
    const auto out = detail::output(C);
    detail::check_plan_operands(op, PlanOperand{"C", out, product_.result()},
                                PlanOperand{"A", A, a_}, PlanOperand{"P", P, p_});
    const auto r = r_values_.view().on(out.space());
    detail::gather_by_origins(op, r_.origins.view(), P.values().data(), r);
    if constexpr (detail::ComplexValue<T>) conjugate(r, r);
    product_.multiply(op, r.data(), A.values().data(), P.values().data(), out.values());
  }

 private:
  static constexpr const char* op = "GalerkinPlan";

  detail::StudiedPattern<Space> a_;
  detail::StudiedPattern<Space> p_;
  detail::DerivedPattern<Space> r_;
  Vector<T, Space> r_values_;
  detail::ThreeFactors<T, Space> product_;
};

template <CsrLike MatrixA, CsrLike MatrixP>
GalerkinPlan(const MatrixA&, const MatrixP&)
    -> GalerkinPlan<typename MatrixA::value_type, typename MatrixA::space_type>;

}  // namespace weft
