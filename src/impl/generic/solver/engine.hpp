// The calls of `Solver`. It checks their operands, and hands its set-up and columns to a
// `Strategy`. For a distributed matrix the study covers all ranks, and an error reaches them all,
// so each rank follows the same strategy by itself.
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
        setup_(Held(A, space_), std::move(modes), options_),
        strategy_(problem_of(setup_.matrix(), A.is_studied), options_) {
    strategy_.refuse_idle_options();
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
    if (ranks() != nullptr)
      require_same(communicator_of(*ranks()), "solve",
                   {{"the number of columns", static_cast<double>(X.cols())}});
    is_reused_ = true;

    std::optional<BlockOperators<T, Space>> operators;
    std::int64_t width = min(strategy_.most_together(ColumnPairs<T>::most), X.cols());
    if (const auto* A = width > 1 ? setup_.stored(true) : nullptr)
      operators.emplace(*A, setup_.preconditioner(strategy_.first().precond));
    if (!operators || !operators->pays()) width = 1;

    std::vector<SolveResult> results;
    for (std::int64_t first = 0; first < X.cols(); first += width) {
      const Slice some{first, min(width, X.cols() - first)};
      const auto b = B.slice(all, some);
      const auto x = X.slice(all, some).on(space_);
      if (B.stride(0) == 1 && X.stride(0) == 1) {
        solve_together(b, x, operators, results);
      } else {
        // A column of a row-major block would waste most of each cache line.
        const auto own_b = copy_to(space_, b, Layout::column_major);
        auto own_x = copy_to(space_, x, Layout::column_major);
        solve_together(own_b, own_x, operators, results);
        copy(own_x, x);
      }
    }
    end_call();
    return results;
  }

  void update_values(GivenMatrix<T, Space> given) override {
    const ExclusiveUse use(op, in_use_);
    Held next = setup_.matrix().successor(given);
    Strategy strategy(problem_of(next, given.is_studied), options_);
    strategy.inherit(strategy_);
    // Another method may need another form of Schwarz.
    if (ranks() != nullptr && strategy.first() != strategy_.first()) setup_.release_all_but("");
    strategy_ = std::move(strategy);
    setup_.update_values(std::move(next), strategy_.first().precond);
    strategy_.set_up(setup_);
  }

  [[nodiscard]] const LinearOperator<T, Space>& preconditioner() const override {
    return setup_.preconditioner(strategy_.first().precond);
  }

 private:
  [[nodiscard]] const distributed::Ranges* ranks() const { return setup_.matrix().ranks(); }

  [[nodiscard]] Problem problem_of(const Held& held, bool is_studied) const {
    const AnyCsr<T, Space>& A = held.view().csr;
    Problem problem{A.rows,    A.cols,          A.entries(),
                    sizeof(T), ComplexValue<T>, setup_.mode_count() > 0};
    if (const auto* spread = held.spread()) {
      require_same_options(spread->rows, options_, setup_.mode_count());
      problem.rows = problem.cols = spread->rows.size();
      problem.entries = spread->entries;
      problem.ranks = spread->rows.ranks();
      if (is_studied) problem.study = StudyOps<T, Space>::study_on_ranks(spread->block);
    } else if (is_studied && A.rows == A.cols && options_.solver != "lsmr") {
      problem.study = StudyOps<T, Space>::study(A);
    }
    return problem;
  }

  /// Appends the columns' results. Several need the `operators`.
  void solve_together(DenseMatrixView<const T, Space> B, DenseMatrixView<T, Space> X,
                      std::optional<BlockOperators<T, Space>>& operators,
                      std::vector<SolveResult>& results) {
    const std::size_t first = results.size();
    results.resize(first + static_cast<std::size_t>(X.cols()));
    Company* company = nullptr;
    const auto solve_column = [&](std::int64_t k) {
      column(k).bind(B.slice(all, k), X.slice(all, k), true, company);
      results[first + static_cast<std::size_t>(k)] = strategy_.solve(setup_, column(k), false);
    };
    const auto serve = [&](std::span<const OperatorCall> calls) {
      if (operators) (*operators)(calls);
    };
    Company together(X.cols(), solve_column, serve);
    if (X.cols() > 1) company = &together;
    together.run();
  }

  SolverColumn<T, Space>& column(std::int64_t k) {
    while (std::ssize(columns_) <= k) columns_.emplace_back(setup_);
    return columns_[static_cast<std::size_t>(k)];
  }

  void begin_call(std::int64_t b_rows, std::int64_t x_rows, const Region& b, Space x_space,
                  const Region& x) {
    const AnyCsr<T, Space>& A = setup_.matrix().view().csr;
    together(ranks(), [&] {
      if (b_rows != A.rows || x_rows != (ranks() != nullptr ? A.rows : A.cols)) {
        fail<DimensionError>("solve: A ",
                             ranks() != nullptr ? message("has ", A.rows, " rows on this rank")
                                                : message("is ", A.rows, " x ", A.cols),
                             ", but b has ", b_rows, " rows and x has ", x_rows);
      }
      check_same_device("solve", "A", space_, "x", x_space);
      check_disjoint("solve", "b", b, "x", x);
      A.visit([&](auto csr) { check_outside("solve", csr, "x", x); });
      x_space.fence();
    });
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
