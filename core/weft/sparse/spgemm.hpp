// The product of two sparse matrices. An entry adds its terms in the order of A's row, and then of
// B's, on every space. The result has sorted rows and no duplicates, and keeps terms that cancel.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <weft/detail/function_ref.hpp>
#include <weft/sparse/detail/patterns.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

/// The terms of a batch of rows of C = A B. Entry `e` of the batch is the sum of a[in_a[i]] *
/// b[in_b[i]], for `i` from `starts[e]` up to `starts[e + 1]`.
template <class Space>
struct ProductTerms {
  IndexArray<Space> starts;
  IndexArray<Space> in_a;
  IndexArray<Space> in_b;

  [[nodiscard]] std::int64_t entries() const { return starts.size() - 1; }
};

template <class Space>
struct SpgemmPatternOps {
  /// The symbolic phase, which returns the pattern of A B. It hands the terms to `take` in batches,
  /// whose size bounds the memory that it needs.
  static OwnedPattern<Space> expand(const char* op, const AnyPattern<Space>& A,
                                    const AnyPattern<Space>& B,
                                    FunctionRef<void(ProductTerms<Space>&)> take);
};

template <class T, class Space>
struct SpgemmOps {
  static void sum(const char* op, const ProductTerms<Space>& terms, const T* a, const T* b,
                  VectorView<T, Space> c);
  static OwnedCsr<T, Space> multiply(const char* op, const AnyCsr<T, Space>& A,
                                     const AnyCsr<T, Space>& B);
};

template <class MatrixA, class MatrixB>
void check_factors(const char* op, const MatrixA& A, const MatrixB& B) {
  assert_same_type<ValueOf<MatrixA>, ValueOf<MatrixB>>();
  check_same_device(op, "A", A.space(), "B", B.space());
  if (A.cols() != B.rows()) {
    fail<DimensionError>(op, ": A is ", A.rows(), " x ", A.cols(), ", but B is ", B.rows(), " x ",
                         B.cols());
  }
}

}  // namespace detail

/// A B as a new CSR matrix. Runs on A's space, allocates, and waits. Throws DimensionError if the
/// shapes disagree, and LimitError if the result outgrows the wider of their index types.
template <MatrixLike MatrixA, MatrixLike MatrixB>
[[nodiscard]] detail::CsrForBoth<MatrixA, MatrixB> spgemm(const MatrixA& A, const MatrixB& B) {
  const char* op = "spgemm";
  detail::check_factors(op, A, B);
  return detail::derive_from_both(op, A, B, [&](const auto& a, const auto& b) {
    return detail::SpgemmOps<detail::ValueOf<MatrixA>, detail::SpaceOf<MatrixA>>::multiply(op, a,
                                                                                           b);
  });
}

/// Repeats `spgemm`, with bitwise equal results, for values that change while the patterns stay the
/// same. It keeps two indices for each multiplication, and no reference to the matrices.
template <ExecutionSpace Space>
class SpgemmPlan {
 public:
  /// Runs the symbolic phase on A's space, which allocates and waits.
  template <CsrLike MatrixA, CsrLike MatrixB>
  SpgemmPlan(const MatrixA& A, const MatrixB& B)
      : a_(detail::AnyCsrOf<MatrixA>(A)), b_(detail::AnyCsrOf<MatrixB>(B)), c_(study(A, B)) {
    fingerprints_.c = detail::PatternOps<Space>::fingerprint(op, c_.view());
  }

  /// A B as a new matrix. It allocates and waits, and throws as the next form does.
  template <CsrLike MatrixA, CsrLike MatrixB>
  [[nodiscard]] detail::CsrForBoth<MatrixA, MatrixB> multiply(const MatrixA& A,
                                                              const MatrixB& B) const {
    auto C = detail::matrix_with_pattern<detail::CsrForBoth<MatrixA, MatrixB>>(op, c_);
    multiply(A, B, C);
    C.space().fence();
    return C;
  }

  /// Overwrites the values of `C`, which must have the pattern that `multiply(A, B)` returns.
  /// Queued on C's space; it neither allocates nor waits. Throws DimensionError if a size differs
  /// from the plan's, and StructureError for another pattern. On a device, the next call that waits
  /// throws that StructureError, and C's values are lost.
  template <CsrLike MatrixA, CsrLike MatrixB, CsrLike MatrixC>
  void multiply(const MatrixA& A, const MatrixB& B, MatrixC&& C) const {
    using T = detail::ValueOf<MatrixC>;
    const auto out = detail::output(C).values();
    const auto check = [&](const char* name, const auto& M,
                           const detail::AnyPattern<Space>& studied) {
      detail::assert_same_type<T, detail::ValueOf<decltype(M)>>();
      detail::check_same_device(op, name, M.space(), "the plan", a_.space);
      detail::check_pattern_size(op, name, M, studied);
    };
    check("A", A, a_);
    check("B", B, b_);
    check("C", C, c_.view());
    detail::check_disjoint(op, "A", detail::footprint(A.values()), "C", detail::footprint(out));
    detail::check_disjoint(op, "B", detail::footprint(B.values()), "C", detail::footprint(out));
    detail::check_pattern(op, "A", out.space(), A, fingerprints_.a);
    detail::check_pattern(op, "B", out.space(), B, fingerprints_.b);
    detail::check_pattern(op, "C", out.space(), C, fingerprints_.c);
    std::int64_t first = 0;
    for (const auto& terms : batches_) {
      detail::SpgemmOps<T, Space>::sum(op, terms, A.values().data(), B.values().data(),
                                       out.slice(first, terms.entries()));
      first += terms.entries();
    }
  }

 private:
  static constexpr const char* op = "SpgemmPlan";

  template <class MatrixA, class MatrixB>
  detail::OwnedPattern<Space> study(const MatrixA& A, const MatrixB& B) {
    detail::check_factors(op, A, B);
    const auto keep = [&](detail::ProductTerms<Space>& terms) {
      batches_.push_back(std::move(terms));
    };
    return detail::on_csr(A, [&](const detail::AnyCsrOf<MatrixA>& a) {
      return detail::on_csr(B, [&](const detail::AnyCsrOf<MatrixB>& b) {
        fingerprints_.a = detail::PatternOps<Space>::fingerprint(op, a);
        fingerprints_.b = detail::PatternOps<Space>::fingerprint(op, b);
        return detail::SpgemmPatternOps<Space>::expand(op, a, b, keep);
      });
    });
  }

  std::vector<detail::ProductTerms<Space>> batches_;
  struct {
    std::uint64_t a, b, c;
  } fingerprints_{};
  detail::AnyPattern<Space> a_;  // only the sizes are read, since the arrays may be gone
  detail::AnyPattern<Space> b_;
  detail::OwnedPattern<Space> c_;
};

template <CsrLike MatrixA, CsrLike MatrixB>
SpgemmPlan(const MatrixA&, const MatrixB&) -> SpgemmPlan<typename MatrixA::space_type>;

}  // namespace weft
