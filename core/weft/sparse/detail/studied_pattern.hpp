// What a plan keeps of a matrix, and how it recognises that matrix again.
#pragma once

#include <cstdint>
#include <utility>

#include <weft/sparse/detail/patterns.hpp>

namespace weft::detail {

/// Checks that `A` has the shape and the entry count of a pattern that a plan analysed.
/// Doesn't wait.
template <class Matrix, class Space>
void check_pattern_size(const char* op, const char* name, const Matrix& A,
                        const AnyPattern<Space>& studied) {
  if (A.rows() != studied.rows || A.cols() != studied.cols || A.entries() != studied.entries()) {
    fail<DimensionError>(op, ": ", name, " is ", A.rows(), " x ", A.cols(), " with ", A.entries(),
                         " entries, but must be ", studied.rows, " x ", studied.cols, " with ",
                         studied.entries());
  }
}

/// Checks that A's offsets and columns have that fingerprint. The check is queued on `space`.
template <class Matrix, class Space>
void check_pattern(const char* op, const char* name, Space space, const Matrix& A,
                   std::uint64_t fingerprint) {
  if (A.entries() == 0) return;  // such patterns of one shape are all alike
  PatternOps<Space>::expect(
      op, name, {space, A.rows(), A.cols(), footprint(A.offsets()), footprint(A.columns())},
      fingerprint);
}

/// A pattern and its fingerprint.
template <class Space>
class StudiedPattern {
 public:
  StudiedPattern(const char* op, OwnedPattern<Space> pattern)
      : pattern_(std::move(pattern)), fingerprint_(PatternOps<Space>::fingerprint(op, view())) {}
  /// Copies A's pattern.
  template <CsrLike Matrix>
  StudiedPattern(const char* op, const Matrix& A)
      : StudiedPattern(op, on_csr(A, [&](const AnyCsrOf<Matrix>& csr) {
                         return PatternOps<Space>::copy(op, csr);
                       })) {}

  [[nodiscard]] AnyPattern<Space> view() const { return pattern_.view(); }
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

 private:
  OwnedPattern<Space> pattern_;
  std::uint64_t fingerprint_;
};

/// A matrix with that pattern and uninitialised values, on the first operand's space. Waits for
/// all the operands' spaces.
template <class Result, class Space, class First, class... Rest>
Result blank_result(const char* op, const StudiedPattern<Space>& studied, const First& first,
                    const Rest&... rest) {
  AnyPattern<Space> pattern = studied.view();
  check_same_device(op, "an operand", first.space(), "the plan", pattern.space);
  (rest.space().fence(), ...);
  pattern.space = first.space();
  return adopt<Result>(
      op, OwnedCsr<ValueOf<Result>, Space>{PatternOps<Space>::copy(op, pattern),
                                           {pattern.space, pattern.entries(), uninitialized}});
}

/// An operand of a plan's call, and the pattern that it must have.
template <class Matrix>
struct PlanOperand {
  const char* name;
  const Matrix& matrix;
  const StudiedPattern<SpaceOf<Matrix>>& studied;
};
template <class Matrix, class Space>
PlanOperand(const char*, const Matrix&, const StudiedPattern<Space>&) -> PlanOperand<Matrix>;

/// Checks the output and the inputs of a plan's call, on the output's space.
template <class Out, class... In>
void check_plan_operands(const char* op, PlanOperand<Out> out, PlanOperand<In>... in) {
  (assert_same_type<ValueOf<Out>, ValueOf<In>>(), ...);
  const auto each = [&](const auto& check) { (check(in), ..., check(out)); };
  each([&](const auto& M) {
    check_same_device(op, M.name, M.matrix.space(), "the plan", M.studied.view().space);
    check_pattern_size(op, M.name, M.matrix, M.studied.view());
  });
  (check_disjoint(op, in.name, footprint(in.matrix.values()), out.name,
                  footprint(out.matrix.values())),
   ...);
  each([&](const auto& M) {
    check_pattern(op, M.name, out.matrix.space(), M.matrix, M.studied.fingerprint());
  });
}

}  // namespace weft::detail
