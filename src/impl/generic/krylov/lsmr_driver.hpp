// Runs a whole least squares solve: it scales the columns, and restarts LSMR from the true residual
// until that passes the test, or gains no more.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

#include <weft/impl/generic/krylov/driver.hpp>
#include <weft/impl/generic/krylov/iteration.hpp>
#include <weft/impl/generic/krylov/lsmr.hpp>
#include <weft/impl/generic/krylov/probes.hpp>
#include <weft/krylov/lsmr.hpp>

namespace weft::detail {

/// Turns the columns' norms into their reciprocals, with 0 for an empty column.
template <class T, class Space>
void invert_norms(VectorView<T, Space> norms) {
  using R = RealOf<T>;
  assign(
      "lsmr", norms, WEFT_LAMBDA(std::int64_t i) {
        const R factor = div(R{1}, real_part(norms[i]));
        return T(is_finite(factor) ? factor : R{0});
      });
}

template <class T, class Space>
class LsmrDriver {
  using R = RealOf<T>;
  using View = VectorView<T, Space>;
  using Method = Lsmr<T, Space>;
  using Block = ControlBlock<T, typename Method::Scalars>;
  static constexpr const char* op = "lsmr";

 public:
  LsmrDriver(const System<T, Space>& system, const AnyOperator<T, Space>& adjoint,
             const SolveOptions& options)
      : system_(system), adjoint_(adjoint), options_(options) {}

  /// Call it once.
  SolveResult solve() {
    const double norm_b = norm2(system_.b.on(space_));
    if (norm_b == 0) set_zero(system_.x);
    scale_columns();
    const LsmrVectors<T> vectors{tall(0).data(), r_.data(), wide(0).data(),
                                 wide(1).data(), p_.data(), wide(3).data(),
                                 wide(4).data(), d_.data(), {system_.x.data(), system_.x.stride()}};
    // The estimate is of the columns as the method scales them, which may be 100 times smaller.
    Iteration<Method, T, Space> iteration(
        Method(vectors, adjoint_, static_cast<R>(rtol_ / spread_)),
        {op, space_, system_, reinterpret_cast<Block*>(workspace_.memory.data())}, 0, workspace_);

    const double tolerance = std::max(options_.atol, rtol_ * norm_b);
    for (int cycles = 0;; ++cycles) {
      copy(system_.x, p_);
      system_.A(p_, r_);
      axpby(1, system_.b, -1, r_);
      const double norm_r = norm2(r_);
      result_.residual = norm_b > 0 ? norm_r / norm_b : norm_r;
      if (cycles == 0) history_.begin(result_.residual);
      if (!is_finite(norm_r) || !is_finite(norm_b)) return end(SolveStatus::not_finite);
      if (norm_r <= tolerance) return end(SolveStatus::converged);

      // With no tolerance, a cycle goes down to the rounding errors of b, and a later one below.
      const double floor = tests_error_ ? std::min(epsilon<R> * norm_b, norm_r / 1024) : 0;
      const auto goal = goal_for<R>(norm_r, std::max(tolerance, floor),
                                    options_.max_iterations - result_.iterations);
      scale(1 / goal.unit, r_);
      adjoint_(r_, p_);
      multiply(unit_d_, p_, p_);
      const double gradient = double{norm2(p_)} * goal.unit;
      if (!is_finite(gradient)) return end(SolveStatus::not_finite);
      if (gradient <= (tests_error_ ? Method::least_cosine : rtol_) * norm_r)
        return end(SolveStatus::converged);
      if (history_.is_cancelled()) return end(SolveStatus::cancelled);
      if (goal.max_iterations == 0) return end(SolveStatus::iteration_limit);
      if (cycles > 0) {
        const auto verdict = tests_error_ ? judge_change(norm_b) : judge_gradient(gradient, norm_b);
        if (verdict) return end(*verdict);
      }
      copy(system_.x, last_x_);
      iteration.run({goal, goal.unit / norm_b, history_,
                     [](const CycleOutcome& /*outcome*/) { return std::optional<SolveStatus>(); }});
    }
  }

 private:
  [[nodiscard]] View tall(std::int64_t k) {
    return tall_.view().slice(k * system_.b.size(), system_.b.size());
  }
  [[nodiscard]] View wide(std::int64_t k) {
    return wide_.view().slice(k * system_.x.size(), system_.x.size());
  }

  /// Scaling the columns apart would change which of several solutions is found, so the method's
  /// own D is a constant unless convergence needs more.
  void scale_columns() {
    estimate_row_norms<T, Space>(op, {adjoint_, nullptr, r_, r_, nullptr}, 8, r_, p_, unit_d_);
    const R largest = norm_inf(unit_d_);
    invert_norms(unit_d_);
    const double spread = double{largest} * norm_inf(unit_d_);
    if (spread > 100 && system_.b.size() >= system_.x.size()) return copy(unit_d_, d_);
    fill(d_, T(largest > 0 ? 1 / largest : 0));
    spread_ = std::max(spread, 1.0);
  }

  /// The norm of v with the columns scaled. It overwrites p.
  double scaled_norm(View v) {
    divide_rows<T, Space>(op, unit_d_.data(), v, p_);
    return norm2(p_);
  }

  /// Whether the last cycle has at least halved a measure of the error.
  bool has_halved(double error) { return error < std::exchange(last_error_, error) / 2; }

  /// A cycle's change of x is the error that x had before it.
  std::optional<SolveStatus> judge_change(double norm_b) {
    axpy(-1, system_.x, last_x_);
    const double change = scaled_norm(last_x_);
    if (change <= 1e-3 * scaled_norm(system_.x) + 64 * epsilon<R> * norm_b)
      return SolveStatus::converged;
    if (has_halved(change)) return {};
    cause_ = "A is too ill-conditioned for this precision, and x may be wrong";
    return SolveStatus::precision_limit;
  }

  std::optional<SolveStatus> judge_gradient(double gradient, double norm_b) {
    if (has_halved(gradient)) return {};
    if (gradient > 64 * epsilon<R> * (norm_b + scaled_norm(system_.x)))
      return SolveStatus::stagnated;
    return gradient <= rtol_ * norm_b ? SolveStatus::converged : SolveStatus::precision_limit;
  }

  SolveResult end(SolveStatus status) {
    result_.status = status;
    result_.message =
        cause_ != nullptr ? cause_ : explain(status, Method::traits.breakdown, sizeof(R) == 4);
    return std::move(result_);
  }

  const System<T, Space>& system_;
  const AnyOperator<T, Space>& adjoint_;
  const SolveOptions& options_;
  Space space_ = system_.x.space();
  bool tests_error_ = options_.rtol == default_rtol;
  double rtol_ = tests_error_ ? 0 : options_.rtol;
  double spread_ = 1;  // of the norms of the columns that the method sees

  Workspace<Space> workspace_{Buffer<std::byte, Space>(op, space_, sizeof(Block))};
  Vector<T, Space> tall_{space_, 2 * system_.b.size()};
  Vector<T, Space> wide_{space_, 8 * system_.x.size()};
  View r_ = tall(1), p_ = wide(2), d_ = wide(5), last_x_ = wide(7);
  View unit_d_ = wide(6);  // gives each column a norm of 1
  double last_error_ = std::numeric_limits<double>::infinity();
  const char* cause_ = nullptr;
  SolveResult result_{};
  History history_{options_, result_};
};

template <class T, class Space>
SolveResult LsmrOps<T, Space>::solve(Product A, Product adjoint, bool replayable,
                                     VectorView<const T, Space> b, VectorView<T, Space> x,
                                     const SolveOptions& options) {
  check_disjoint("lsmr", "b", footprint(b), "x", footprint(x));
  check_options("lsmr", options);
  if (options.null_space.bases || options.reorder)
    fail<ArgumentError>("lsmr: it takes neither null_space nor reorder");
  const auto unfused = [](Product product) {
    return [=](VectorView<const T, Space> in, VectorView<T, Space> out,
               const Fusion<T, Space>& /*none*/) { product(in, out); };
  };
  const auto forward = unfused(A), backward = unfused(adjoint);
  const AnyOperator<T, Space> any_A{forward, false, replayable}, any_adjoint{backward};
  const System<T, Space> system{any_A, nullptr, b, x, nullptr};
  return LsmrDriver<T, Space>(system, any_adjoint, options).solve();
}

}  // namespace weft::detail
