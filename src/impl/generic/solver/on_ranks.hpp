// The calls of `Solver` for a distributed matrix. The study covers all ranks, and an error reaches
// them all, so each rank follows the same `Strategy` by itself.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <weft/impl/generic/solver/strategy.hpp>
#include <weft/krylov/any_solver.hpp>
#include <weft/solver/detail/engine.hpp>

namespace weft::detail {

template <class T, class Space>
class RankEngine final : public Engine<T, Space>, Workshop, Column {
  using Matrix = distributed::RankMatrix<T, Space>;
  using Any = LinearOperator<T, Space>;
  static constexpr const char* op = "Solver";

 public:
  RankEngine(GivenMatrix<T, Space> A, DenseMatrix<Double<T>, Space> modes, SolverOptions options)
      : options_(std::move(options)),
        space_(A.csr.space),
        columns_(A.spread->block.columns),
        modes_(std::move(modes)),
        strategy_(hold(A), options_) {
    strategy_.refuse_idle_options();
    strategy_.set_up(*this);
  }

  SolveResult solve(VectorView<const T, Space> b, VectorView<T, Space> x) override {
    const ExclusiveUse use(op, in_use_);
    SolveResult result = solve_column(b, x, true);
    strategy_.remember(*this);
    return result;
  }

  std::vector<SolveResult> solve(DenseMatrixView<const T, Space> B,
                                 DenseMatrixView<T, Space> X) override {
    const ExclusiveUse use(op, in_use_);
    if (B.cols() != X.cols())
      fail<DimensionError>("solve: b has ", B.cols(), " columns, but x has ", X.cols());
    check_disjoint("solve", "b", region_of(B), "x", region_of(X));
    require_same(communicator_of(ranks()), "solve",
                 {{"the number of columns", static_cast<double>(X.cols())}});
    std::vector<SolveResult> results;
    results.reserve(static_cast<std::size_t>(X.cols()));
    for (std::int64_t k = 0; k < X.cols(); ++k)
      results.push_back(solve_column(B.slice(all, k), X.slice(all, k), false));
    strategy_.remember(*this);
    return results;
  }

  void update_values(GivenMatrix<T, Space> given) override {
    const ExclusiveUse use(op, in_use_);
    check_same_device(op, "A", given.csr.space, "its first matrix", space_);
    Strategy strategy(hold(given), options_);
    strategy.inherit(strategy_);
    // Another method may need another form of Schwarz.
    if (strategy.first() != strategy_.first()) preconditioners_.clear();
    strategy_ = std::move(strategy);
    auto kept = std::exchange(preconditioners_, {}).extract(strategy_.first().precond);
    try {
      if (kept) update_preconditioner(kept.mapped(), *A_);
      preconditioners_.insert(std::move(kept));
    } catch (const Error&) {
      kept = {};
    }
    strategy_.set_up(*this);
  }

  [[nodiscard]] const Any& preconditioner() const override {
    return named(strategy_.first().precond);
  }

 private:
  [[nodiscard]] const distributed::Ranges& ranks() const { return columns_.range(); }

  [[nodiscard]] const Any& named(std::string_view name) const {
    const auto found = preconditioners_.find(name);
    return found != preconditioners_.end() ? found->second : identity_;
  }

  /// Borrows the matrix or makes a canonical copy, and studies it.
  Problem hold(GivenMatrix<T, Space> given) {
    if (given.spread == nullptr || given.spread->block.columns != columns_)
      fail<StructureError>(
          op, ": A's partition or pattern differs from its first matrix's; make a new one");
    given.spread->check_square(op);
    given.csr.space.fence();
    AnyCsr<T, Space> rows = given.csr;
    rows.space = space_;
    const bool is_canonical = PatternOps<Space>::is_canonical(op, rows);
    std::optional<OwnedCsr<T, Space>> sorted;
    if (!is_canonical) rows = sorted.emplace(canonical_copy(op, rows)).view();
    const std::uint64_t fingerprint = PatternOps<Space>::fingerprint(op, rows);
    if (A_ != nullptr && fingerprint != fingerprint_)
      fail<StructureError>(op, ": A's pattern differs from its first matrix's; make a new one");
    require_same_options(ranks(), options_, modes_.cols());

    fingerprint_ = fingerprint;
    if (joined(&ranks(), is_canonical && given.may_borrow ? 1 : 0, Min<int>{}) == 1) {
      copy_.reset();
    } else if (copy_) {
      copy_->write_values(rows.all_values());
    } else {
      copy_ = std::make_unique<Matrix>(
          ranks(), distributed::Block<T, Space>{
                       columns_, adopt<CsrMatrix<T, Space>>(
                                     op, sorted ? std::move(*sorted) : owned_copy(op, rows))});
    }
    A_ = copy_ ? copy_.get() : given.spread;
    return {ranks().size(),
            ranks().size(),
            A_->entries,
            sizeof(T),
            ComplexValue<T>,
            modes_.cols() > 0,
            ranks().ranks(),
            given.is_studied ? StudyOps<T, Space>::study_on_ranks(A_->block) : MatrixStudy{}};
  }

  SolveResult solve_column(VectorView<const T, Space> b, VectorView<T, Space> x, bool is_alone) {
    together(&ranks(), [&] {
      if (b.size() != ranks().local_size() || x.size() != b.size()) {
        fail<DimensionError>("solve: A has ", ranks().local_size(),
                             " rows on this rank, but b has ", b.size(), " and x has ", x.size());
      }
      check_same_device("solve", "A", space_, "x", x.space());
      check_disjoint("solve", "b", region_of(b), "x", region_of(x));
      x.space().fence();
    });
    strategy_.set_up(*this);
    b_ = b.on(space_);
    x_ = x.on(space_);
    SolveResult result = strategy_.solve(*this, *this, is_alone);
    space_.fence();
    return result;
  }

  std::int64_t build(const std::string& name, const PreconditionerOptions& options) override {
    if (preconditioners_.contains(name)) return 0;
    preconditioners_.emplace(name, together(&ranks(), [&]() -> Any {
                               if (name == "amg" && modes_.cols() > 0)
                                 return Multigrid(*A_, modes_, options.multigrid);
                               return preconditioner_named(name, *A_, options);
                             }));
    return 0;
  }

  void release_all_but(std::string_view name) override {
    std::erase_if(preconditioners_, [&](const auto& entry) { return entry.first != name; });
  }

  SolveResult iterate(const Pairing& pairing, const SolveOptions& options) override {
    const Method method = method_named("solve", pairing.solver);
    const auto halo = [&]() -> distributed::NeighbourMessages* { return &A_->product.halo(); };
    const auto run = [&](const SolveOptions& agreed) {
      const Any& M = named(pairing.precond);
      const auto any_A = erase_operator(method.name, "A", A_->product, x_, false);
      const auto any_M = M.erased(Unchecked{}, method.name, "M", x_, false);
      return SolverOps<T, Space>::solve(
          method, {any_A, M.is_identity() ? nullptr : &any_M, b_, x_, &ranks()}, agreed,
          workspace_);
    };
    SolveResult result = solve_on_ranks(method, sizeof(T), ranks(), options, halo, run);
    result.format = "tuned";
    return result;
  }

  void save_x() override {
    if (best_.size() != x_.size()) best_ = {space_, x_.size(), uninitialized};
    copy(x_, best_);
  }
  void restore_x() override { copy(best_, x_); }

  SolverOptions options_;
  Space space_;
  distributed::Numbering columns_;
  DenseMatrix<Double<T>, Space> modes_;
  std::unique_ptr<Matrix> copy_;
  const Matrix* A_ = nullptr;
  std::uint64_t fingerprint_ = 0;
  Strategy strategy_;
  std::map<std::string, Any, std::less<>> preconditioners_;
  Any identity_;
  Workspace<Space> workspace_{Buffer<std::byte, Space>(space_)};
  Vector<T, Space> best_{space_};
  VectorView<const T, Space> b_ = best_.view();
  VectorView<T, Space> x_ = best_.view();
  bool in_use_ = false;
};

}  // namespace weft::detail
