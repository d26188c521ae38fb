// Iterative refinement. The correction e with A e = b - A x estimates the error of x, which a small
// residual may hide: in single precision, a layered wall passes the stopping test with half of x
// wrong.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string_view>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/impl/generic/krylov/probes.hpp>

namespace weft::detail {

template <class T, class Space>
class Refinement {
  using View = VectorView<T, Space>;
  using Solve = FunctionRef<SolveResult(const System<T, Space>&, const SolveOptions&)>;

 public:
  /// `passed` is the result of a solve whose x has passed the stopping test.
  Refinement(const char* op, const System<T, Space>& system, const SolveOptions& options,
             Solve solve, SolveResult passed, Buffer<std::byte, Space>& memory)
      : op_(op),
        system_(system),
        options_(options),
        solve_(solve),
        result_(std::move(passed)),
        r_(work_vector(op, memory, system.x, 0, 3)),
        e_(work_vector(op, memory, system.x, 1, 3)),
        last_x_(work_vector(op, memory, system.x, 2, 3)) {}

  /// Corrects x until a correction is small, or the corrections stop shrinking.
  SolveResult refine() && {
    if (annuls_constants()) return std::move(result_);
    double last_error = std::numeric_limits<double>::infinity(), last_residual = 0;
    while (result_.converged() && result_.residual > 0) {
      const double rounding = rounding_errors();
      const auto [norm_r, norm_b, norm_x] = find_residual();
      const double reduction =
          std::clamp(rounding / norm_r, least_reduction, 1.0) * least_reduction;
      set_zero(e_);
      const SolveResult correction =
          go_on({system_.A, system_.M, r_, e_, system_.ranks}, reduction, result_.residual);
      if (correction.status == SolveStatus::iteration_limit ||
          correction.status == SolveStatus::cancelled)
        return end(correction.status, correction.message);

      const double error = norms_of(system_, e_).at[0] / norm_x;
      if (error <= most_error) {
        if (!correction.converged()) return end(SolveStatus::precision_limit, unbounded);
        // Time steps may each change x by less than that, so even a small correction is kept.
        correct();
        const double residual = find_residual()[0] / norm_b;
        if (residual <= result_.residual) {
          result_.residual = residual;
        } else {
          copy(last_x_, system_.x);
        }
        return end(result_.status, result_.message);
      }
      if (!(error < last_error / 2)) {
        // The last correction was rounding errors too, so x was no worse without it.
        if (last_residual > 0) {
          copy(last_x_, system_.x);
          result_.residual = last_residual;
        }
        return end(SolveStatus::precision_limit, unbounded);
      }
      last_error = error;
      last_residual = result_.residual;
      correct();
      const SolveResult tested = go_on(system_, options_.rtol, 1);
      result_.residual = tested.residual;
      if (!tested.converged()) return end(tested.status, tested.message);
    }
    return std::move(result_);
  }

 private:
  // A correction reduces r by this, and by up to as much again to get that far below the rounding
  // errors of r. With less, it misses slow modes.
  static constexpr double least_reduction = 1.0 / 32;
  static constexpr double most_error = 1e-3;
  static constexpr const char* unbounded =
      "the residual is small, but A is too ill-conditioned for this precision, and x may be wrong";

  /// Whether all of A's rows sum to zero, as in a pure Neumann problem. Rounding errors would then
  /// leave the correction with no solution.
  [[nodiscard]] bool annuls_constants() const {
    estimate_row_norms(op_, system_, 4, e_, r_, last_x_);
    fill(e_, T{1});
    system_.A(e_, r_);
    divide_rows<T, Space>(op_, last_x_.data(), r_, r_);
    const auto [sums, ones] = norms_of(system_, r_, e_).at;
    return sums <= 4 * epsilon<RealOf<T>> * ones;
  }

  /// The norm of the rounding errors of A x. Random signs keep its terms from cancelling.
  [[nodiscard]] double rounding_errors() const {
    copy(system_.x, e_);
    fill_probe(op_, system_, 0, e_, e_.data());
    system_.A(e_, r_);
    return epsilon<RealOf<T>> * double{norms_of(system_, r_).at[0]};
  }

  /// r = b - A x. Returns the norms of r, b and x.
  [[nodiscard]] std::array<double, 3> find_residual() const {
    copy(system_.x, e_);
    system_.A(e_, r_);
    axpby(1, system_.b, -1, r_);
    const auto [r, b, x] = norms_of(system_, r_, system_.b, e_).at;
    return {r, b, x};
  }

  void correct() const {
    copy(system_.x, last_x_);
    axpy(1, e_, system_.x);
  }

  /// Runs a solve whose iterations continue the count, the history and the monitor's calls. Its
  /// relative residuals times `unit` are those of the caller's system.
  SolveResult go_on(const System<T, Space>& system, double rtol, double unit) {
    const std::int64_t done = result_.iterations;
    SolveOptions options{rtol, 0, options_.max_iterations - done, options_.restart,
                         options_.history};
    const auto monitor = [&](std::int64_t more, double residual) {
      return more == 0 || (done + more) % options_.monitor_interval != 0 ||
             options_.monitor(done + more, unit * residual);
    };
    if (options_.monitor) options.monitor = std::cref(monitor);
    SolveResult found = solve_(system, options);
    result_.iterations += found.iterations;
    for (std::size_t k = 1; k < found.history.size(); ++k)
      result_.history.push_back(unit * found.history[k]);
    return found;
  }

  SolveResult end(SolveStatus status, std::string_view message) {
    system_.x.space().fence();
    result_.status = status;
    result_.message = message;
    return std::move(result_);
  }

  const char* op_;
  const System<T, Space>& system_;
  const SolveOptions& options_;
  Solve solve_;
  SolveResult result_;
  View r_;
  View e_;
  View last_x_;
};

}  // namespace weft::detail
