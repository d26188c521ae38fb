// A solver's matrix, preconditioners and work space, on which a `Strategy` works.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <weft/formats/dynamic_matrix.hpp>
#include <weft/impl/generic/solver/strategy.hpp>
#include <weft/krylov/any_solver.hpp>
#include <weft/krylov/lsmr.hpp>
#include <weft/solver/detail/engine.hpp>

namespace weft::detail {

template <class T, class Space>
class SolverEngine final : public Engine<T, Space>, Workshop {
  using Any = LinearOperator<T, Space>;
  using Csr = ErasedCsr<T, Space>;
  static constexpr const char* op = "Solver";

 public:
  SolverEngine(GivenMatrix<T, Space> A, DenseMatrix<Double<T>, Space> modes, SolverOptions options)
      : options_(std::move(options)),
        space_(A.csr.space),
        modes_(std::move(modes)),
        A_(held(A)),
        strategy_(problem_of(A_.view), options_) {
    strategy_.set_up(*this);
  }

  SolveResult solve(VectorView<const T, Space> b, VectorView<T, Space> x) override {
    const ExclusiveUse use(op, in_use_);
    begin_call(b.size(), x.size(), region_of(b), x.space(), region_of(x));
    SolveResult result = solve_column(b, x, true);
    strategy_.remember(*this);
    return result;
  }

  std::vector<SolveResult> solve(DenseMatrixView<const T, Space> B,
                                 DenseMatrixView<T, Space> X) override {
    const ExclusiveUse use(op, in_use_);
    if (B.cols() != X.cols())
      fail<DimensionError>("solve: b has ", B.cols(), " columns, but x has ", X.cols());
    begin_call(B.rows(), X.rows(), region_of(B), X.space(), region_of(X));
    is_reused_ = is_reused_ || X.cols() > 1;
    // A column of a row-major block would waste most of each cache line.
    Vector<T, Space> b(space_, B.rows(), uninitialized), x(space_, X.rows(), uninitialized);
    std::vector<SolveResult> results;
    for (std::int64_t j = 0; j < X.cols(); ++j) {
      copy(B.slice(all, j), b);
      copy(X.slice(all, j), x);
      results.push_back(solve_column(b, x, j + 1 == X.cols()));
      copy(x, X.slice(all, j).on(space_));
    }
    space_.fence();
    strategy_.remember(*this);
    return results;
  }

  void update_values(GivenMatrix<T, Space> given) override {
    const ExclusiveUse use(op, in_use_);
    check_same_device(op, "A", given.csr.space, "its first matrix", space_);
    if (given.csr.rows != A_.view.rows() || given.csr.cols != A_.view.cols()) {
      fail<DimensionError>(op, ": A is ", given.csr.rows, " x ", given.csr.cols,
                           ", but its first matrix was ", A_.view.rows(), " x ", A_.view.cols());
    }
    Held next = held(given);
    if (next.fingerprint != A_.fingerprint)
      fail<StructureError>(op, ": A's pattern differs from its first matrix's; make a new one");
    Strategy strategy(problem_of(next.view), options_);
    strategy.inherit(strategy_);

    A_ = std::move(next);
    strategy_ = std::move(strategy);
    adjoint_.reset();
    analysed_.reset();
    // Whatever fails to take the new values is made afresh when it is needed.
    auto stored = std::exchange(stored_, std::nullopt);
    auto kept = std::exchange(preconditioners_, {}).extract(strategy_.first().precond);
    if (auto* tuned = stored ? stored->template get_if<TunedMatrix<T, Space>>() : nullptr) {
      tuned->update_values(A_.view);
      stored_ = std::move(stored);
    }
    try {
      if (kept) update_preconditioner(kept.mapped(), A_.view);
      preconditioners_.insert(std::move(kept));
    } catch (const Error&) {
      kept = {};
    }
    strategy_.set_up(*this);
  }

  [[nodiscard]] const Any& preconditioner() const override {
    const auto found = preconditioners_.find(strategy_.first().precond);
    return found != preconditioners_.end() ? found->second : identity_;
  }

 private:
  /// A as canonical CSR.
  struct Held {
    std::optional<OwnedCsr<T, Space>> owned;
    Csr view;
    std::uint64_t fingerprint;
  };

  [[nodiscard]] Held held(GivenMatrix<T, Space> given) const {
    given.csr.space.fence();
    AnyCsr<T, Space> A = given.csr;
    A.space = space_;
    std::optional<OwnedCsr<T, Space>> owned;
    if (!PatternOps<Space>::is_canonical(op, A)) {
      owned = canonical_copy(op, A);
    } else if (!given.may_borrow) {
      owned = owned_copy(op, A);
    }
    if (owned) A = owned->view();
    return {std::move(owned), {A}, PatternOps<Space>::fingerprint(op, A)};
  }

  [[nodiscard]] Problem problem_of(const Csr& A) const {
    Problem problem{A.rows(),  A.cols(),        A.csr.entries(),
                    sizeof(T), ComplexValue<T>, modes_.cols() > 0};
    if (A.rows() == A.cols() && options_.solver != "lsmr")
      problem.study = StudyOps<T, Space>::study(A.csr);
    return problem;
  }

  void begin_call(std::int64_t b_rows, std::int64_t x_rows, const Region& b, Space x_space,
                  const Region& x) {
    if (b_rows != A_.view.rows() || x_rows != A_.view.cols()) {
      fail<DimensionError>("solve: A is ", A_.view.rows(), " x ", A_.view.cols(), ", but b has ",
                           b_rows, " rows and x has ", x_rows);
    }
    check_same_device("solve", "A", space_, "x", x_space);
    check_disjoint("solve", "b", b, "x", x);
    A_.view.csr.visit([&](auto csr) { check_outside("solve", csr, "x", x); });
    x_space.fence();
    strategy_.set_up(*this);
  }

  SolveResult solve_column(VectorView<const T, Space> b, VectorView<T, Space> x, bool is_last) {
    b_ = b.on(space_);
    x_ = x.on(space_);
    SolveResult result = strategy_.solve(*this, is_last);
    space_.fence();
    is_reused_ = true;
    return result;
  }

  void build(const std::string& name, const PreconditionerOptions& options) override {
    if (preconditioners_.contains(name)) return;
    const Csr& A = A_.view;
    preconditioners_.emplace(
        name, name == "amg" && modes_.cols() > 0 ? Any(Multigrid(A, modes_, options.multigrid))
              : name == "direct" && analysed_
                  ? Any(DirectSolver<T, Space>(Unchecked{}, A, std::move(analysed_)))
                  : preconditioner_named(name, A, options));
  }

  void release_all_but(std::string_view name) override {
    std::erase_if(preconditioners_, [&](const auto& entry) { return entry.first != name; });
  }

  FactorCost analyse(const DirectOptions& options) override {
    analysed_ = DirectOps<T, Space>::analyse(A_.view.csr, options);
    return analysed_->cost();
  }

  SolveResult iterate(const Pairing& pairing, const SolveOptions& options) override {
    // A few dozen products don't repay tuning, and a renumbered solve tunes its own copy.
    const bool is_brief = (pairing.has_multigrid() || pairing.is_direct()) && !is_reused_;
    if (!stored_ &&
        (options_.format.empty() ? !is_brief && !options.reorder : options_.format != "csr"))
      stored_ = stored_as(A_.view);
    SolveResult result =
        stored_ ? run(pairing, *stored_, options)
                : A_.view.csr.visit([&](auto csr) { return run(pairing, csr, options); });
    result.format = to_string(stored_ ? stored_->format() : Format::csr);
    return result;
  }

  template <class Matrix>
  SolveResult run(const Pairing& pairing, const Matrix& A, const SolveOptions& options) {
    if (pairing.solver == "lsmr") {
      if (!adjoint_)
        adjoint_ = A_.view.csr.visit([&](auto csr) { return stored_as(adjoint(csr)); });
      return lsmr(A, *adjoint_, b_, x_, options);
    }
    if (!method_ || method_name_ != pairing.solver) method_.emplace(method_name_ = pairing.solver);
    return method_->solve(A, b_, x_, preconditioners_.at(pairing.precond), options);
  }

  template <class Matrix>
  [[nodiscard]] DynamicMatrix<T, Space> stored_as(const Matrix& A) const {
    const Format format = options_.format.empty() ? Format::tuned : format_named(options_.format);
    return {A, format, {.max_slots = options_.max_slots}};
  }

  void save_x() override {
    if (best_.size() != x_.size()) best_ = {space_, x_.size(), uninitialized};
    copy(x_, best_);
  }
  void restore_x() override { copy(best_, x_); }

  SolverOptions options_;
  Space space_;
  DenseMatrix<Double<T>, Space> modes_;
  Held A_;
  Strategy strategy_;
  bool in_use_ = false;
  bool is_reused_ = false;

  std::optional<DynamicMatrix<T, Space>> stored_;
  std::optional<DynamicMatrix<T, Space>> adjoint_;
  std::map<std::string, Any, std::less<>> preconditioners_;
  Any identity_;
  std::unique_ptr<DirectInverse<T, Space>> analysed_;
  std::optional<AnySolver<T, Space>> method_;
  std::string method_name_;

  Vector<T, Space> best_{space_};
  VectorView<const T, Space> b_ = best_.view();
  VectorView<T, Space> x_ = best_.view();
};

template <class T, class Space>
std::unique_ptr<Engine<T, Space>> EngineOps<T, Space>::make(GivenMatrix<T, Space> A,
                                                            DenseMatrix<Double<T>, Space> modes,
                                                            const SolverOptions& options) {
  check_options(options);
  return std::make_unique<SolverEngine<T, Space>>(A, std::move(modes), options);
}

}  // namespace weft::detail
