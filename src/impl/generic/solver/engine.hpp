// The calls of `Solver`. It checks their operands, and hands its set-up and columns to a
// `Strategy`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <weft/impl/generic/solver/block_operators.hpp>
#include <weft/impl/generic/solver/column.hpp>

namespace weft::detail {

template <class T, class Space>
class SolverEngine final : public Engine<T, Space> {
  using Held = HeldMatrix<T, Space>;
  static constexpr const char* op = "Solver";

 public:
  SolverEngine(GivenMatrix<T, Space> A, DenseMatrix<Double<T>, Space> modes, SolverOptions options)
      : options_(std::move(options)),
        space_(A.csr.space),
        setup_(Held::of(op, A, space_), std::move(modes), options_),
        strategy_(problem_of(setup_.matrix()), options_) {
    strategy_.set_up(setup_);
  }

  SolveResult solve(VectorView<const T, Space> b, VectorView<T, Space> x) override {
    const ExclusiveUse use(op, in_use_);
    begin_call(b.size(), x.size(), region_of(b), x.space(), region_of(x));
    column(0).bind(b, x, std::exchange(is_reused_, true));
    SolveResult result = strategy_.solve(setup_, column(0), true);
    end_call();
    return result;
  }

  std::vector<SolveResult> solve(DenseMatrixView<const T, Space> B,
                                 DenseMatrixView<T, Space> X) override {
    const ExclusiveUse use(op, in_use_);
    if (B.cols() != X.cols())
      fail<DimensionError>("solve: b has ", B.cols(), " columns, but x has ", X.cols());
    begin_call(B.rows(), X.rows(), region_of(B), X.space(), region_of(X));
    is_reused_ = true;

    std::optional<BlockOperators<T, Space>> operators;
    std::int64_t width = min(strategy_.most_together(ColumnPairs<T>::most), X.cols());
    if (const auto* A = width > 1 ? setup_.stored(true) : nullptr)
      operators.emplace(*A, setup_.preconditioner(strategy_.first().precond));
    if (!operators || !operators->pays()) width = 1;

    // A column of a row-major block would waste most of each cache line.
    DenseMatrix<T, Space> b(space_, {B.rows(), width}, Layout::column_major, uninitialized);
    DenseMatrix<T, Space> x(space_, {X.rows(), width}, Layout::column_major, uninitialized);
    std::vector<SolveResult> results(static_cast<std::size_t>(X.cols()));
    for (std::int64_t first = 0; first < X.cols(); first += width) {
      const std::int64_t count = min(width, X.cols() - first);
      copy(B.slice(all, Slice{first, count}), b.view().slice(all, Slice{0, count}));
      copy(X.slice(all, Slice{first, count}), x.view().slice(all, Slice{0, count}));
      Company* company = nullptr;
      const auto solve_column = [&](std::int64_t k) {
        column(k).bind(b.view().slice(all, k), x.view().slice(all, k), true, company);
        results[static_cast<std::size_t>(first + k)] = strategy_.solve(setup_, column(k), false);
      };
      // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only a company calls it
      const auto serve = [&](std::span<const OperatorCall> calls) { (*operators)(calls); };
      Company together(count, solve_column, serve);
      if (count > 1) company = &together;
      together.run();
      copy(x.view().slice(all, Slice{0, count}), X.slice(all, Slice{first, count}).on(space_));
    }
    end_call();
    return results;
  }

  void update_values(GivenMatrix<T, Space> given) override {
    const ExclusiveUse use(op, in_use_);
    const Held& A = setup_.matrix();
    check_same_device(op, "A", given.csr.space, "its first matrix", space_);
    if (given.csr.rows != A.view.rows() || given.csr.cols != A.view.cols()) {
      fail<DimensionError>(op, ": A is ", given.csr.rows, " x ", given.csr.cols,
                           ", but its first matrix was ", A.view.rows(), " x ", A.view.cols());
    }
    Held next = Held::of(op, given, space_);
    if (next.fingerprint != A.fingerprint)
      fail<StructureError>(op, ": A's pattern differs from its first matrix's; make a new one");
    Strategy strategy(problem_of(next), options_);
    strategy.inherit(strategy_);
    strategy_ = std::move(strategy);
    setup_.update_values(std::move(next), strategy_.first().precond);
    strategy_.set_up(setup_);
  }

  [[nodiscard]] const LinearOperator<T, Space>& preconditioner() const override {
    return setup_.preconditioner(strategy_.first().precond);
  }

 private:
  [[nodiscard]] Problem problem_of(const Held& held) const {
    const AnyCsr<T, Space>& A = held.view.csr;
    Problem problem{A.rows, A.cols, A.entries(), sizeof(T), ComplexValue<T>, setup_.has_modes()};
    if (A.rows == A.cols && options_.solver != "lsmr") problem.study = StudyOps<T, Space>::study(A);
    return problem;
  }

  SolverColumn<T, Space>& column(std::int64_t k) {
    while (std::ssize(columns_) <= k) columns_.emplace_back(setup_);
    return columns_[static_cast<std::size_t>(k)];
  }

  void begin_call(std::int64_t b_rows, std::int64_t x_rows, const Region& b, Space x_space,
                  const Region& x) {
    const AnyCsr<T, Space>& A = setup_.matrix().view.csr;
    if (b_rows != A.rows || x_rows != A.cols) {
      fail<DimensionError>("solve: A is ", A.rows, " x ", A.cols, ", but b has ", b_rows,
                           " rows and x has ", x_rows);
    }
    check_same_device("solve", "A", space_, "x", x_space);
    check_disjoint("solve", "b", b, "x", x);
    A.visit([&](auto csr) { check_outside("solve", csr, "x", x); });
    x_space.fence();
    strategy_.set_up(setup_);
  }

  void end_call() {
    space_.fence();
    strategy_.remember(setup_);
  }

  SolverOptions options_;
  Space space_;
  SolverSetup<T, Space> setup_;
  Strategy strategy_;
  std::deque<SolverColumn<T, Space>> columns_;
  bool in_use_ = false;
  bool is_reused_ = false;
};

template <class T, class Space>
std::unique_ptr<Engine<T, Space>> EngineOps<T, Space>::make(GivenMatrix<T, Space> A,
                                                            DenseMatrix<Double<T>, Space> modes,
                                                            const SolverOptions& options) {
  check_options(options);
  return std::make_unique<SolverEngine<T, Space>>(A, std::move(modes), options);
}

}  // namespace weft::detail
