// One right-hand side of a `Solver`, with its work space.
#pragma once

#include <utility>

#include <weft/impl/generic/solver/setup.hpp>
#include <weft/krylov/any_solver.hpp>
#include <weft/krylov/lsmr.hpp>

namespace weft::detail {

template <class T, class Space>
class SolverColumn final : public Column {
 public:
  explicit SolverColumn(SolverSetup<T, Space>& setup) : setup_(setup) {}

  /// Sets the system for the next solve, whose first attempt may join the `company`. With
  /// `is_reused`, A serves more than this solve.
  void bind(VectorView<const T, Space> b, VectorView<T, Space> x, bool is_reused,
            Company* company = nullptr) {
    b_ = b.on(space_);
    x_ = x.on(space_);
    is_reused_ = is_reused;
    workspace_.company = company;
  }

  SolveResult iterate(const Pairing& pairing, const SolveOptions& options) override {
    if (const auto* spread = setup_.matrix().spread()) return iterate(*spread, pairing, options);
    // A few dozen products don't repay tuning.
    const auto* stored =
        setup_.stored(is_reused_ || !(pairing.has_multigrid() || pairing.is_direct()));
    const auto run = [&](const auto& A) {
      return pairing.solver == "lsmr" ? lsmr(A, setup_.stored_adjoint(), b_, x_, options)
                                      : run_method(A, pairing, options);
    };
    SolveResult result = stored != nullptr ? run(*stored) : setup_.matrix().view().csr.visit(run);
    result.format = to_string(stored != nullptr ? stored->format() : Format::csr);
    return result;
  }

  void save_x() override {
    if (best_.size() != x_.size()) best_ = {space_, x_.size(), uninitialized};
    copy(x_, best_);
  }
  void restore_x() override { copy(best_, x_); }

 private:
  SolveResult iterate(const distributed::RankMatrix<T, Space>& spread, const Pairing& pairing,
                      const SolveOptions& options) {
    const auto& A = spread.product();
    SolveResult result = solve_on_ranks(
        method_named("solve", pairing.solver), sizeof(T), spread.rows, options,
        [&]() -> distributed::NeighbourMessages* { return &A.halo(); },
        [&](const SolveOptions& agreed) { return run_method(A, pairing, agreed); });
    result.format = to_string(Format::tuned);
    return result;
  }

  template <class Matrix>
  SolveResult run_method(const Matrix& A, const Pairing& pairing, const SolveOptions& options) {
    const Method method = method_named("solve", pairing.solver);
    const auto& M = setup_.preconditioner(pairing.precond);
    const auto any_A = erase_operator(method.name, "A", A, x_, false);
    const auto any_M = M.erased(Unchecked{}, method.name, "M", x_, false);
    return SolverOps<T, Space>::solve(
        method, {any_A, M.is_identity() ? nullptr : &any_M, b_, x_, setup_.matrix().ranks()},
        options, workspace_);
  }

  SolverSetup<T, Space>& setup_;
  Space space_ = setup_.matrix().view().space();
  Workspace<Space> workspace_{Buffer<std::byte, Space>(space_)};
  Vector<T, Space> best_{space_};
  VectorView<const T, Space> b_ = best_.view();
  VectorView<T, Space> x_ = best_.view();
  bool is_reused_ = false;
};

}  // namespace weft::detail
