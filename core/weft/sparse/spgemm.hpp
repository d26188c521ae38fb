// The product of two sparse matrices. An entry adds its terms in the order of A's row, and then of
// B's, on every space. The result has sorted rows and no duplicates, and keeps terms that cancel.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include <weft/sparse/detail/entry_limit.hpp>
#include <weft/sparse/detail/studied_pattern.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

/// How to compute the values of a product whose pattern is known.
template <class Space>
struct NumericPhase;

/// The result of the symbolic phase. It refers to the factors' patterns, which must outlive it.
template <class Space>
struct SymbolicProduct {
  StudiedPattern<Space> pattern;
  std::shared_ptr<const NumericPhase<Space>> numeric;
};

template <class Space>
struct SpgemmPatternOps {
  static SymbolicProduct<Space> analyse(const char* op, const AnyPattern<Space>& A,
                                        const AnyPattern<Space>& B, EntryLimit limit);
};

template <class T, class Space>
struct SpgemmOps {
  static OwnedCsr<T, Space> multiply(const char* op, const AnyCsr<T, Space>& A,
                                     const AnyCsr<T, Space>& B, EntryLimit limit);
  /// R (A P).
  static OwnedCsr<T, Space> multiply_three(const char* op, const AnyCsr<T, Space>& R,
                                           const AnyCsr<T, Space>& A, const AnyCsr<T, Space>& P,
                                           EntryLimit limit);
  /// A B for a canonical B, or nothing if it has more than `most` entries.
  static std::optional<OwnedCsr<T, Space>> multiply_within(const char* op,
                                                           const AnyCsr<T, Space>& A,
                                                           const AnyCsr<T, Space>& B,
                                                           EntryLimit limit, std::int64_t most);
  /// The values of A B for a canonical B, given its pattern `C`. Allocates and waits.
  static Vector<T, Space> refill(const char* op, const AnyCsr<T, Space>& A,
                                 const AnyCsr<T, Space>& B, const AnyPattern<Space>& C,
                                 EntryLimit limit);
  /// The numeric phase alone, on c's space. It neither allocates nor waits.
  static void repeat(const char* op, const SymbolicProduct<Space>& product, const T* a, const T* b,
                     VectorView<T, Space> c);
};

template <class Left, class Right>
void check_factors(const char* op, const char* left_name, const Left& left, const char* right_name,
                   const Right& right) {
  assert_same_type<ValueOf<Left>, ValueOf<Right>>();
  check_same_device(op, left_name, left.space(), right_name, right.space());
  if (left.cols() != right.rows()) {
    fail<DimensionError>(op, ": ", left_name, " is ", left.rows(), " x ", left.cols(), ", but ",
                         right_name, " is ", right.rows(), " x ", right.cols());
  }
}

}  // namespace detail

/// A B as a new CSR matrix. Runs on A's space, allocates, and waits. Throws DimensionError if the
/// shapes disagree. Before the result is allocated, it throws LimitError if that outgrows the wider
/// of their index types, and OutOfMemoryError if it outgrows the memory.
template <MatrixLike MatrixA, MatrixLike MatrixB>
[[nodiscard]] detail::CsrForBoth<MatrixA, MatrixB> spgemm(const MatrixA& A, const MatrixB& B) {
  using Ops = detail::SpgemmOps<detail::ValueOf<MatrixA>, detail::SpaceOf<MatrixA>>;
  const char* op = "spgemm";
  detail::check_factors(op, "A", A, "B", B);
  return detail::derive_from_both(op, A, B, [&](const auto& a, const auto& b) {
    return Ops::multiply(op, a, b, detail::entry_limit<detail::CsrForBoth<MatrixA, MatrixB>>());
  });
}

/// Repeats `spgemm`, with bitwise equal results, for values that change while the patterns stay the
/// same. It is move-only, and keeps a copy of the three patterns but no reference to the matrices.
template <ExecutionSpace Space>
class SpgemmPlan {
 public:
  /// Runs the symbolic phase on A's space, which allocates and waits. Throws as `spgemm` does.
  template <CsrLike MatrixA, CsrLike MatrixB>
  SpgemmPlan(const MatrixA& A, const MatrixB& B)
      : a_((detail::check_factors(op, "A", A, "B", B), op), A),
        b_(study_unless_shared(A, B)),
        c_(detail::SpgemmPatternOps<Space>::analyse(
            op, a_.view(), b().view(),
            detail::entry_limit<detail::CsrForBoth<MatrixA, MatrixB>>())) {}

  /// A B as a new matrix, on A's space. It allocates and waits, and throws as the next form does.
  template <CsrLike MatrixA, CsrLike MatrixB>
  [[nodiscard]] detail::CsrForBoth<MatrixA, MatrixB> multiply(const MatrixA& A,
                                                              const MatrixB& B) const {
    auto C = detail::blank_result<detail::CsrForBoth<MatrixA, MatrixB>>(op, c_.pattern, A, B);
    multiply(A, B, C);
    C.space().fence();
    return C;
  }

  /// Overwrites the values of `C`, which must have the pattern that `multiply(A, B)` returns.
  /// Queued on C's space; it doesn't wait, and in steady state doesn't allocate. Throws
  /// DimensionError if a size differs from the plan's, and StructureError for another pattern. On a
  /// device, the next call that waits throws that StructureError, and C's values are lost.
  template <CsrLike MatrixA, CsrLike MatrixB, CsrLike MatrixC>
  void multiply(const MatrixA& A, const MatrixB& B, MatrixC&& C) const {
    using detail::PlanOperand;
    const auto out = detail::output(C);
    detail::check_plan_operands(op, PlanOperand{"C", out, c_.pattern}, PlanOperand{"A", A, a_},
                                PlanOperand{"B", B, b()});
    detail::SpgemmOps<detail::ValueOf<MatrixC>, Space>::repeat(op, c_, A.values().data(),
                                                               B.values().data(), out.values());
  }

 private:
  using Studied = detail::StudiedPattern<Space>;
  static constexpr const char* op = "SpgemmPlan";

  /// Nothing if B has A's index arrays, as in a square.
  template <class MatrixA, class MatrixB>
  static std::optional<Studied> study_unless_shared(const MatrixA& A, const MatrixB& B) {
    const detail::AnyPattern<Space> a = detail::AnyCsrOf<MatrixA>(A);
    const detail::AnyPattern<Space> b = detail::AnyCsrOf<MatrixB>(B);
    if (a.rows == b.rows && a.cols == b.cols && a.offsets == b.offsets && a.columns == b.columns)
      return std::nullopt;
    return Studied(op, B);
  }

  [[nodiscard]] const Studied& b() const { return b_ ? *b_ : a_; }

  Studied a_;
  std::optional<Studied> b_;
  detail::SymbolicProduct<Space> c_;
};

template <CsrLike MatrixA, CsrLike MatrixB>
SpgemmPlan(const MatrixA&, const MatrixB&) -> SpgemmPlan<typename MatrixA::space_type>;

}  // namespace weft
