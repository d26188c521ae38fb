// The solver driver, which runs a whole solve. A method iterates on the space until its own
// estimate of the residual is small enough, its cycle ends, or it fails. The driver then
// computes the true residual, and ends the solve or restarts the method. It keeps the best x,
// for a solve that fails.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/impl/generic/krylov/cycle.hpp>
#include <weft/impl/generic/krylov/examiner.hpp>
#include <weft/impl/generic/krylov/scaled_system.hpp>
#include <weft/impl/generic/krylov/stopping_test.hpp>
#include <weft/krylov/detail/system.hpp>

namespace weft::detail {

/// A method with its type erased, so that the driver is compiled once for all of them.
template <class T, class Space>
struct AnyMethod {
  MethodTraits traits;
  std::int64_t cycle_length;  // the most iterations in a cycle, or 0 for no limit
  // `bind` sets the system to iterate on, which changes when it is rescaled. `run` runs one cycle.
  FunctionRef<void(const System<T, Space>&, FusedPrecond<T>)> bind;
  FunctionRef<CycleOutcome(const CycleRequest<RealOf<T>>&)> run;
};

/// The goal of a cycle that starts from a residual of this `norm`.
template <Real R>
CycleGoal<R> goal_for(double norm, double tolerance, std::int64_t max_iterations) {
  constexpr int max_exponent = -std::numeric_limits<R>::min_exponent;
  const double unit = std::ldexp(1.0, std::clamp(std::ilogb(norm), -max_exponent, max_exponent));
  // Below this floor, an estimate says nothing of the true residual, and would soon underflow.
  const double floor = epsilon<R> / 1024 * (norm / unit);
  const double goal = std::max(tolerance / unit, floor);
  return {static_cast<R>(unit), static_cast<R>(norm / unit), static_cast<R>(goal * goal),
          max_iterations};
}

template <class T, class Space>
class Driver {
  using R = RealOf<T>;
  using View = VectorView<T, Space>;
  using Status = SolveStatus;
  using Verdict = std::optional<Status>;  // how the solve ends, or nothing if it goes on
  static constexpr double eps = epsilon<R>;
  static constexpr double unknown = std::numeric_limits<double>::infinity();

 public:
  Driver(const AnyMethod<T, Space>& method, const System<T, Space>& system,
         const SolveOptions& options, const DriverVectors<T, Space>& vectors)
      : method_(method), system_(system), options_(options), v_(vectors) {}

  /// Call it once.
  SolveResult solve() {
    measure();
    if (unscaled_.b == 0) {
      set_zero(system_.x);
      system_.x.space().fence();
      history_.begin(0);
      return std::move(result_);
    }
    initial_norm_ = unscaled_.r;
    history_.begin(unscaled_.relative());
    bind();
    Verdict verdict = is_finite(unscaled_.r) && is_finite(unscaled_.b)
                          ? review(CycleOutcome(unknown))
                          : Status::not_finite;
    while (!verdict) verdict = review(restart());
    result_.status = *verdict;
    result_.residual = unscaled_.relative();
    result_.message =
        cause_ != nullptr ? cause_ : explain(*verdict, method_.traits.breakdown, sizeof(R) == 4);
    return std::move(result_);
  }

  /// Whether the solve has converged by a residual that may hide a large error of x.
  [[nodiscard]] bool needs_refinement() const {
    return result_.converged() && unscaled_.b != 0 &&
           test_.may_hide_an_error(unscaled_, is_equilibrated(),
                                   system_.M != nullptr && system_.M->hides_errors);
  }
  /// Whether the method broke down, and the diagnosis found no cause.
  [[nodiscard]] bool has_unexplained_breakdown() const {
    return result_.status == Status::breakdown && cause_ == nullptr;
  }

 private:
  // A restart is idle unless it takes the error below `least_gain` times the best so far. Near the
  // level of rounding errors the residual wanders and a cycle is short, so many idle ones in a row
  // are allowed.
  static constexpr double least_gain = 0.999;
  static constexpr int max_idle_restarts = 16;

  [[nodiscard]] bool needs_definite() const { return method_.traits.needs_definite; }
  [[nodiscard]] Symmetry symmetry() const { return method_.traits.symmetry; }
  [[nodiscard]] bool is_equilibrated() const { return scaled_.is_equilibrated(); }
  /// The larger of the relative residuals with and without row scaling, which ranks the iterates.
  [[nodiscard]] double error() const {
    return std::max(unscaled_.relative(), iterated_.relative());
  }
  [[nodiscard]] double tolerance() const { return test_.tolerance(unscaled_); }

  /// Computes the true residual of x, and its norms.
  void measure() {
    unscaled_ = examiner_.residual();
    iterated_ = is_equilibrated() ? examiner_.scaled_residual() : unscaled_;
  }

  void bind() { method_.bind(scaled_.system(), scaled_.fused_precond()); }

  /// Runs the method from x, whose residual has been measured, for up to `most` iterations.
  CycleOutcome run(std::int64_t most, History& history) {
    const double wanted = !is_equilibrated() ? tolerance()
                                             : std::min(test_.scaled_rtol() * iterated_.b,
                                                        iterated_.r * (tolerance() / unscaled_.r));
    auto goal = goal_for<R>(iterated_.r, wanted, most);
    scaled_.scale_residual(v_.r);
    scale(1 / goal.unit, v_.r);
    const double to_relative = goal.unit / iterated_.b;
    goal.unit *= scaled_.factor();
    std::int64_t next_check = 0;
    const auto on_stall = [&](const CycleOutcome& outcome) {
      return check_stall(outcome, next_check);
    };
    const CycleOutcome outcome = method_.run({goal, to_relative, history, on_stall});
    measure();
    return outcome;
  }

  /// Runs one cycle. If x is the best iterate so far, it is saved first.
  CycleOutcome restart() {
    const bool from_best = std::exchange(is_best_, false);
    if (from_best) copy(system_.x, v_.best);
    const std::int64_t left = options_.max_iterations - result_.iterations;
    const CycleOutcome outcome =
        run(method_.cycle_length > 0 ? min(left, method_.cycle_length) : left, history_);
    if (unscaled_.r <= tolerance() && !is_equilibrated()) return outcome;

    // A minimised residual only falls, so one far above its estimate means that x has blown up.
    // Only the estimate goes on falling below the rounding errors of b.
    const bool has_blown_up = (method_.traits.minimises_residual || has_failed(outcome)) &&
                              !(iterated_.relative() <= std::max(2 * outcome.least, 64 * eps));
    if (has_blown_up || (!is_cut_short() && !(error() < best_error_))) test_step_from_best();
    if (has_blown_up && from_best) recover_best_iterate(outcome);
    return outcome;
  }

  [[nodiscard]] bool has_failed(const CycleOutcome& outcome) const {
    return outcome.stop == Status::diverged || outcome.stop == Status::stagnated ||
           outcome.stop == Status::singular || outcome.stop == Status::not_finite ||
           (outcome.stop == Status::breakdown &&
            (symmetry() == Symmetry::hermitian || outcome.iterations == 0 || cause_ != nullptr));
  }

  [[nodiscard]] bool is_cut_short() const {
    return history_.is_cancelled() || result_.iterations == options_.max_iterations;
  }

  /// Finds the best iterate of a cycle in which x blew up, by running the cycle again with fewer
  /// iterations. A cycle repeats exactly, so no iteration has to pay for saving x.
  void recover_best_iterate(const CycleOutcome& failed) {
    const auto repeat = [&](std::int64_t iterations) {
      const SolveOptions silent;
      SolveResult uncounted;
      History history(silent, uncounted);
      load_best();
      return run(iterations, history);
    };
    std::int64_t best = failed.iterations, tried = best;
    double least = is_finite(iterated_.r) ? iterated_.r : unknown;
    // Runs that far, and returns whether the true residual still follows the estimate there.
    const auto is_sound = [&](std::int64_t iterations) {
      const double estimate = repeat(tried = iterations).last;
      if (iterated_.r < least) {
        least = iterated_.r;
        best = tried;
      }
      return iterated_.relative() <= 2 * estimate;
    };
    const std::int64_t last = min(failed.least_at, failed.iterations - 1);
    if (last > 0 && !is_sound(last) && method_.traits.minimises_residual) {
      for (std::int64_t sound = 0, unsound = last; unsound - sound > 1;) {
        const std::int64_t middle = std::midpoint(sound, unsound);
        (is_sound(middle) ? sound : unsound) = middle;
      }
    }
    if (best != tried) repeat(best);
  }

  /// Whether to give up on a cycle whose estimate has stopped falling. CG may stall for as many
  /// iterations as A has rows and still converge, unless an unsymmetric A or M destroys conjugacy
  /// at every step. Symmetry is tested on CG's own r and p, since rows that it never moves, such as
  /// those of Dirichlet conditions, may well be unsymmetric.
  Verdict check_stall(const CycleOutcome& outcome, std::int64_t& next_check) {
    if (!needs_definite() && outcome.stalled() > 8 * system_.rows()) return Status::stagnated;
    if (symmetry() == Symmetry::none || outcome.iterations < next_check) return {};
    next_check = 2 * outcome.iterations;
    const double harmless = needs_definite() ? 1 / static_cast<double>(outcome.stalled()) : 1e-4;
    const char* cause =
        examiner_.find_asymmetry(method_.traits, std::max(harmless, 8 * std::sqrt(eps)), true);
    if (cause == nullptr) return {};
    cause_ = cause;
    return Status::breakdown;
  }

  /// Decides after a cycle whether the solve has converged, has failed, or goes on.
  Verdict review(const CycleOutcome& outcome) {
    if (unscaled_.r <= tolerance()) {
      const bool was_equilibrated = is_equilibrated();
      const double rtol_before = test_.scaled_rtol();
      if (const Verdict verdict =
              test_.test_scaled(unscaled_, was_equilibrated ? &iterated_ : nullptr))
        return accept(*verdict);
      was_equilibrated ? measure() : equilibrate();
      if (!was_equilibrated || test_.scaled_rtol() != rtol_before) {
        reset_progress();
        return check_limits(outcome);
      }
    }
    const bool has_halved = error() < best_error_ / 2;
    keep_if_best();
    if (const Verdict failure = find_failure(outcome, has_halved)) {
      if (failure == Status::precision_limit && is_accurate_when_scaled())
        return status_at_rounding();
      return_to_best();
      if (failure == Status::precision_limit && is_down_to_rounding()) return diagnose(*failure);
      if (solve_fixed_rows()) return review(CycleOutcome(unknown));
      if (cause_ != nullptr) return failure;
      if (!rescale()) return diagnose(*failure);
    }
    return check_limits(outcome);
  }

  /// Takes a status that the stopping test gave.
  Status accept(Status status) {
    cause_ = status == Status::converged
                 ? nullptr
                 : "A's coefficients jump so far that rounding errors may hide a large error of x";
    return status;
  }

  /// The rounding errors of huge rows can make a right x look worse than the first guess.
  bool is_accurate_when_scaled() {
    const double scaled = examiner_.scaled_residual().relative();
    if (!(scaled <= 1e-3 && 100 * scaled < best_error_)) return false;
    // So can those of an x that has blown up along a null vector.
    return unscaled_.r <= initial_norm_ || examiner_.gain_along([&](View p) {
      copy(system_.x, p);
    }) > std::min(std::sqrt(eps), 1e-5);
  }

  /// Whether rounding errors bound the residual: in all rows, or in the large ones while the others
  /// are no worse.
  bool is_down_to_rounding() {
    if (examiner_.is_at_rounding_level()) return true;
    return unscaled_.r <= 2 * examiner_.term_sizes().rounding &&
           examiner_.scaled_residual().is_within(100 * unscaled_.relative());
  }

  void keep_if_best() {
    const bool gains = error() < least_gain * best_error_;
    idle_restarts_ = gains ? 0 : idle_restarts_ + 1;
    if (!gains) return;
    best_error_ = error();
    is_best_ = unscaled_.r <= initial_norm_;
  }

  void load_best() {
    copy(v_.best, system_.x);
    measure();
  }

  void return_to_best() {
    if (!std::exchange(is_best_, true)) load_best();
  }

  /// `has_halved` tells whether the last cycle halved the best error so far.
  Verdict find_failure(const CycleOutcome& outcome, bool has_halved) {
    if (!is_finite(unscaled_.r) || !is_finite(iterated_.r)) return Status::not_finite;
    const bool is_final = outcome.stop == Status::breakdown || outcome.stop == Status::not_finite;
    if (has_failed(outcome) && (is_final || !has_halved)) return outcome.stop;
    if (idle_restarts_ == max_idle_restarts) {
      if (outcome.stop == Status::breakdown) return Status::breakdown;
      return is_down_to_rounding() ? Status::precision_limit : Status::stagnated;
    }
    if (iterated_.r == 0) return Status::precision_limit;
    // A goal that is near may yet be met by luck.
    const bool is_far = unscaled_.r > 4 * tolerance();
    const bool has_drifted = error() > 2 * outcome.last;
    if (is_far && has_drifted && !has_halved && is_down_to_rounding())
      return Status::precision_limit;
    return {};
  }

  /// Ends a solve that was cancelled or has used up its iterations.
  Verdict check_limits(const CycleOutcome& outcome) {
    if (!is_cut_short()) return {};
    // CG's error falls even while its residual rises. In the other methods, a converging residual
    // rises only briefly.
    constexpr std::int64_t brief = 16;
    const bool still_converges = idle_restarts_ < 2 &&
                                 unscaled_.r * std::sqrt(eps) < initial_norm_ &&
                                 (needs_definite() || outcome.stalled() < brief);
    if (!still_converges && unscaled_.r > initial_norm_) return_to_best();
    return history_.is_cancelled() ? Status::cancelled : Status::iteration_limit;
  }

  /// Solves the fixed rows, and returns whether that changed x. Those hold only a diagonal entry,
  /// as Dirichlet conditions leave them, and make A unsymmetric. Once x is right in them, CG never
  /// moves them, and works on the symmetric rest.
  bool solve_fixed_rows() {
    if (symmetry() == Symmetry::none || std::exchange(has_sought_fixed_rows_, true)) return false;
    const bool has_any = examiner_.find_step_in_fixed_rows();
    if (has_any) {
      copy(system_.x, v_.best);
      is_best_ = false;
      cause_ = nullptr;
      axpy(1, v_.r, system_.x);
    }
    measure();
    return has_any;
  }

  /// Equilibrates the rows, or else brings the scale of A M^-1 near 1, if that may cure a failure.
  /// Returns whether it did.
  bool rescale() {
    if (!is_equilibrated() && examiner_.is_badly_scaled()) {
      equilibrate();
      reset_progress();
      return true;
    }
    if (scaled_.factor() != 1 || iterated_.r == 0) return false;
    const System<T, Space> system = scaled_.system();
    scaled_.scale_residual(v_.r);
    scale(1 / goal_for<R>(iterated_.r, 0, 0).unit, v_.r);
    const double norm = norms_of(system, v_.r).at[0];
    if (system.M != nullptr) (*system.M)(v_.r, v_.p);
    system.A(system.M != nullptr ? v_.p : v_.r, v_.spare);
    const double gain = norms_of(system, v_.spare).at[0] / norm;
    measure();
    const double least = 256 * min_safe_scale<R>;
    if (!std::isnormal(static_cast<R>(gain)) || (gain > least && gain < 1 / least)) return false;
    scaled_.multiply_by(static_cast<R>(std::ldexp(1.0, -std::ilogb(gain))));
    bind();
    reset_progress();
    return true;
  }

  void equilibrate() {
    iterated_ = examiner_.scaled_residual();
    scaled_.equilibrate(v_.row_norms.data());
    bind();
  }

  /// Makes the current x the baseline for progress, after the scaling or the tolerance has changed.
  void reset_progress() {
    best_error_ = error();
    is_best_ = true;
    idle_restarts_ = 0;
    min_null_gain_ = unknown;
  }

  /// Tests x minus the best x as a null vector, since with a singular A that is where x drifts.
  void test_step_from_best() {
    test_null_vector([&](View p) { waxpby(1, system_.x, -1, v_.best, p); });
  }

  /// Tests the vector that `direction(p)` writes as a null vector of A.
  template <class Write>
  void test_null_vector(const Write& direction) {
    min_null_gain_ = std::min(min_null_gain_, examiner_.gain_along(direction));
  }

  /// The status of an x that is as accurate as rounding allows.
  Status status_at_rounding() {
    return test_.is_lenient() && error() <= 1e-3 ? accept(test_.test_at_rounding())
                                                 : Status::precision_limit;
  }

  /// Finds the true cause of a failure. x must be the best iterate.
  Status diagnose(Status failure) {
    if (failure == Status::not_finite) return failure;
    const bool is_rounding = iterated_.r == 0 || is_down_to_rounding();
    if (failure == Status::precision_limit && !is_rounding) failure = Status::stagnated;
    if (is_rounding && error() <= 1e-8) return status_at_rounding();

    test_null_vector([&](View p) { copy(system_.x, p); });
    test_null_vector([&](View p) { system_.M != nullptr ? (*system_.M)(v_.r, p) : copy(v_.r, p); });
    if (examiner_.is_residual_near_constant()) test_null_vector([](View p) { fill(p, T{1}); });
    // If CG itself has seen signs of a null vector, weaker evidence is enough to confirm it.
    const double null_gain =
        failure == Status::singular ? std::sqrt(std::sqrt(eps)) : Examiner<T, Space>::null_gain();
    const bool is_singular = min_null_gain_ <= null_gain || examiner_.has_unreachable_row();
    if (is_rounding && !is_singular) return status_at_rounding();
    if (symmetry() != Symmetry::none)
      cause_ = examiner_.probe_asymmetry(method_.traits, !is_singular);
    if (cause_ != nullptr) return Status::breakdown;
    if (!is_singular) return failure == Status::singular ? Status::breakdown : failure;
    return Status::singular;
  }

  const AnyMethod<T, Space>& method_;
  const System<T, Space>& system_;
  const SolveOptions& options_;
  DriverVectors<T, Space> v_;

  SolveResult result_{Status::converged, 0, 0};
  History history_{options_, result_};
  Examiner<T, Space> examiner_{method_.traits.name, system_, v_};
  StoppingTest<T, Space> test_{method_.traits, options_, examiner_};
  ScaledSystem<T, Space> scaled_{method_.traits, system_, v_.spare};

  ResidualNorms unscaled_{};     // of x, in the caller's system
  ResidualNorms iterated_{};     // of x, in the system that the method iterates on
  double initial_norm_ = 0;      // of the first guess's residual
  double best_error_ = unknown;  // the least `error()` so far
  bool is_best_ = true;          // the best iterate is x itself, and not `v_.best`
  bool has_sought_fixed_rows_ = false;
  int idle_restarts_ = 0;
  double min_null_gain_ = unknown;  // the least `gain_along` of the candidates for a null vector
  const char* cause_ = nullptr;
};

}  // namespace weft::detail
