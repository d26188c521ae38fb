// The course of a whole solve. A method iterates on the space until its own estimate of the
// residual is small enough, its cycle ends, or it fails. The driver then measures x, and ends the
// solve or starts the method again. It keeps the best x, for a solve that fails.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/impl/generic/krylov/cycle.hpp>
#include <weft/impl/generic/krylov/examiner.hpp>
#include <weft/impl/generic/krylov/scaled_system.hpp>
#include <weft/krylov/detail/system.hpp>

namespace weft::detail {

/// A method with its type erased, so that the driver is compiled once for all of them.
template <class T, class Space>
struct AnyMethod {
  MethodTraits traits;
  std::int64_t cycle;  // the most iterations in a start, or 0
  FunctionRef<void(const System<T, Space>&, Scaling<T>)> bind;
  FunctionRef<Course(const Start<RealOf<T>>&)> run;
};

template <Real R>
Goal<R> goal_for(double norm, double tolerance, std::int64_t max_iterations) {
  constexpr int max_exponent = -std::numeric_limits<R>::min_exponent;
  const double unit = std::ldexp(1.0, std::clamp(std::ilogb(norm), -max_exponent, max_exponent));
  // An estimate that has fallen further than this is fiction, and would soon underflow.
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
  using Verdict = std::optional<Status>;
  static constexpr double eps = epsilon<R>;
  static constexpr double unknown = std::numeric_limits<double>::infinity();

 public:
  Driver(const AnyMethod<T, Space>& method, const System<T, Space>& system,
         const SolveOptions& options, const DriverVectors<T, Space>& vectors)
      : method_(method), system_(system), options_(options), v_(vectors) {}

  SolveResult solve() && {
    measure();
    if (plain_.b == 0) {
      set_zero(system_.x);
      system_.x.space().fence();
      history_.begin(0);
      return std::move(result_);
    }
    first_ = plain_.r;
    history_.begin(plain_.relative());
    bind();
    Verdict verdict =
        is_finite(plain_.r) && is_finite(plain_.b) ? review(Course(unknown)) : Status::not_finite;
    while (!verdict) verdict = review(restart());
    result_.status = *verdict;
    result_.residual = plain_.relative();
    result_.message = cause_ != nullptr ? cause_ : explain(*verdict, needs_definite());
    return std::move(result_);
  }

 private:
  // A restart is idle if it gains less than this. Near the level of rounding errors the residual
  // wanders and a restart is short, so many in a row are allowed.
  static constexpr double least_gain = 0.999;
  static constexpr int max_idle_restarts = 16;

  [[nodiscard]] bool needs_definite() const { return method_.traits.needs_definite; }
  [[nodiscard]] bool is_equilibrated() const { return scaled_.is_equilibrated(); }
  [[nodiscard]] double error() const { return std::max(plain_.relative(), iterated_.relative()); }
  [[nodiscard]] double tolerance() const { return std::max(rtol_ * plain_.b, options_.atol); }

  void measure() {
    plain_ = examiner_.residual();
    iterated_ = is_equilibrated() ? examiner_.scaled_residual() : plain_;
  }

  void bind() { method_.bind(scaled_.system(), scaled_.scaling()); }

  /// Runs the method from x, whose residual has been measured, for up to `most` iterations.
  Course run(std::int64_t most, History& history) {
    const double wanted = !is_equilibrated() ? tolerance()
                                             : std::min(scaled_rtol_ * iterated_.b,
                                                        iterated_.r * (tolerance() / plain_.r));
    auto goal = goal_for<R>(iterated_.r, wanted, most);
    scaled_.scale_residual(v_.r);
    scale(1 / goal.unit, v_.r);
    const double to_relative = goal.unit / iterated_.b;
    goal.unit *= scaled_.factor();
    std::int64_t next_check = 0;
    const auto on_stall = [&](const Course& course) { return judge_stall(course, next_check); };
    const Course course = method_.run({goal, to_relative, history, on_stall});
    measure();
    return course;
  }

  Course restart() {
    const bool from_best = std::exchange(is_best_, false);
    if (from_best) copy(system_.x, v_.best);
    const std::int64_t left = options_.max_iterations - result_.iterations;
    const Course course = run(method_.cycle > 0 ? min(left, method_.cycle) : left, history_);
    if (plain_.r <= tolerance() && !is_equilibrated()) return course;

    // GMRES's residual only falls, so one far above its estimate means that x has blown up.
    const bool went_astray =
        (method_.cycle > 0 || has_failed(course)) && !(iterated_.relative() <= 2 * course.least);
    if (went_astray || (!is_cut_short() && !(error() < least_))) note_step_from_best();
    if (went_astray && from_best) back_up(course);
    return course;
  }

  [[nodiscard]] bool has_failed(const Course& course) const {
    return course.stop == Status::diverged || course.stop == Status::stagnated ||
           course.stop == Status::singular || course.stop == Status::not_finite ||
           (course.stop == Status::breakdown && (needs_definite() || course.iterations == 0));
  }

  [[nodiscard]] bool is_cut_short() const {
    return history_.is_cancelled() || result_.iterations == options_.max_iterations;
  }

  /// Finds the best iterate of a start that went astray. A start can be repeated exactly, so no
  /// iteration pays for saving x.
  void back_up(const Course& astray) {
    const auto repeat = [&](std::int64_t iterations) {
      const SolveOptions silent;
      SolveResult uncounted;
      History history(silent, uncounted);
      load_best();
      return run(iterations, history);
    };
    std::int64_t best = astray.iterations, tried = best;
    double least = is_finite(iterated_.r) ? iterated_.r : unknown;
    std::int64_t next = min(astray.least_at, astray.iterations - 1);
    for (std::int64_t step = 1; next > 0; next -= step, step *= 2) {
      const double estimate = repeat(tried = next).last;
      if (iterated_.r < least) {
        least = iterated_.r;
        best = tried;
      }
      if (method_.cycle == 0 || iterated_.relative() <= 2 * estimate) break;
    }
    if (best != tried) repeat(best);
  }

  /// CG may stall for as many iterations as A has rows, and still converge. It doesn't if it loses
  /// conjugacy at every step, which is tested on its own vectors: rows that it never moves, such as
  /// those of Dirichlet conditions, may well be unsymmetric.
  Verdict judge_stall(const Course& course, std::int64_t& next_check) {
    if (!needs_definite())
      return course.stalled() > 8 * system_.rows() ? Verdict(Status::stagnated) : Verdict();
    if (course.iterations < next_check) return {};
    next_check = 2 * course.iterations;
    const double level = std::max(1 / static_cast<double>(course.stalled()), 8 * std::sqrt(eps));
    const char* cause = examiner_.find_asymmetry(level);
    if (cause == nullptr) return {};
    cause_ = cause;
    return Status::breakdown;
  }

  /// How the solve ends after a start, or nothing if it goes on.
  Verdict review(const Course& course) {
    if (plain_.r <= tolerance()) {
      const bool was_equilibrated = is_equilibrated();
      const double rtol_before = scaled_rtol_;
      if (hides_no_row()) {
        cause_ = nullptr;
        return Status::converged;
      }
      was_equilibrated ? measure() : equilibrate();
      if (!was_equilibrated || scaled_rtol_ != rtol_before) {
        forget_the_past();
        return check_limits(course);
      }
    }
    const bool has_halved = error() < least_ / 2;
    keep_if_best();
    if (const Verdict failure = find_failure(course, has_halved)) {
      if (failure == Status::precision_limit && is_right_despite_huge_rows()) return at_rounding();
      return_to_best();
      if (failure == Status::precision_limit && examiner_.is_at_rounding_level())
        return diagnose(*failure);
      if (solve_fixed_rows()) return review(Course(unknown));
      if (cause_ != nullptr) return failure;
      if (!rescale()) return diagnose(*failure);
    }
    return check_limits(course);
  }

  /// The tolerance with the rows scaled alike. Where that changes the relative residual little, as
  /// in a well-scaled system, the first half of the test is enough.
  [[nodiscard]] double slack_rtol() const {
    const double slack = std::clamp(1 / std::sqrt(std::sqrt(rtol_)), 10.0, 100.0);
    return std::max(rtol_, slack * plain_.relative());
  }

  /// The rest of the stopping test. If that fails, it sets the tolerance to go on with.
  bool hides_no_row() {
    if (plain_.r <= options_.atol || slack_rtol() >= 1) return true;
    const double rtol = is_equilibrated() ? scaled_rtol_ : slack_rtol();
    ResidualNorms scaled = is_equilibrated() ? iterated_ : examiner_.rough_scaled_residual();
    if (!is_equilibrated() && !scaled.is_within(rtol)) scaled = examiner_.scaled_residual();
    const bool is_within = scaled.is_within(rtol);
    if (is_within && examiner_.is_within_by_rows(plain_.r, std::sqrt(rtol_))) return true;
    if (examiner_.is_at_rounding_level()) return true;
    if (is_within) {
      scaled_rtol_ = scaled.relative() * std::sqrt(rtol_);
    } else if (!is_equilibrated()) {
      // A near miss should cost a few more iterations, and a wide one gets the full tolerance.
      scaled_rtol_ = std::max(rtol_, rtol * (rtol / scaled.relative()));
    }
    return false;
  }

  /// The rounding errors of huge rows can make a right x look worse than the first guess.
  bool is_right_despite_huge_rows() {
    const double scaled = examiner_.scaled_residual().relative();
    return scaled <= 1e-3 && 100 * scaled < least_;
  }

  void keep_if_best() {
    const bool gains = error() < least_gain * least_;
    idle_restarts_ = gains ? 0 : idle_restarts_ + 1;
    if (!gains) return;
    least_ = error();
    is_best_ = plain_.r <= first_;
  }

  void load_best() {
    copy(v_.best, system_.x);
    measure();
  }

  void return_to_best() {
    if (!std::exchange(is_best_, true)) load_best();
  }

  Verdict find_failure(const Course& course, bool has_halved) {
    if (!is_finite(plain_.r) || !is_finite(iterated_.r)) return Status::not_finite;
    const bool is_final = course.stop == Status::breakdown || course.stop == Status::not_finite;
    if (has_failed(course) && (is_final || !has_halved)) return course.stop;
    if (idle_restarts_ == max_idle_restarts)
      return course.stop == Status::breakdown ? Status::breakdown : Status::stagnated;
    if (iterated_.r == 0) return Status::precision_limit;
    // A goal that is near may yet be met by luck.
    const bool is_far = plain_.r > 4 * tolerance();
    const bool has_drifted = error() > 2 * course.last;
    if (is_far && has_drifted && !has_halved && examiner_.is_at_rounding_level())
      return Status::precision_limit;
    return {};
  }

  Verdict check_limits(const Course& course) {
    if (!is_cut_short()) return {};
    // CG's error falls even while its residual rises. The other methods' rise only briefly.
    constexpr std::int64_t brief = 16;
    const bool still_converges = idle_restarts_ < 2 && plain_.r * std::sqrt(eps) < first_ &&
                                 (needs_definite() || course.stalled() < brief);
    if (!still_converges && plain_.r > first_) return_to_best();
    return history_.is_cancelled() ? Status::cancelled : Status::iteration_limit;
  }

  /// Rows that hold a diagonal entry alone, as Dirichlet conditions leave them, make A unsymmetric.
  /// Once x is right in those, CG never moves them, and works on the symmetric rest.
  bool solve_fixed_rows() {
    if (!needs_definite() || std::exchange(has_sought_fixed_rows_, true)) return false;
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

  /// Scales the system, if that may cure a failure.
  bool rescale() {
    if (!is_equilibrated() && examiner_.is_badly_scaled()) {
      equilibrate();
      forget_the_past();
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
    const double least = 256 * least_scale<R>;
    if (!std::isnormal(static_cast<R>(gain)) || (gain > least && gain < 1 / least)) return false;
    scaled_.multiply_by(static_cast<R>(std::ldexp(1.0, -std::ilogb(gain))));
    bind();
    forget_the_past();
    return true;
  }

  void equilibrate() {
    iterated_ = examiner_.scaled_residual();
    scaled_.equilibrate(v_.row_norms.data());
    bind();
  }

  /// Progress is counted from x on.
  void forget_the_past() {
    least_ = error();
    is_best_ = true;
    idle_restarts_ = 0;
    weakest_ = unknown;
  }

  /// A singular A sends x off along a null vector.
  void note_step_from_best() {
    note([&](View p) { waxpby(1, system_.x, -1, v_.best, p); });
  }

  template <class Write>
  void note(const Write& direction) {
    weakest_ = std::min(weakest_, examiner_.gain_along(direction));
  }

  [[nodiscard]] Status at_rounding() const {
    return is_lenient_ && error() <= 1e-3 ? Status::converged : Status::precision_limit;
  }

  /// The true cause of a failure, with x at its best.
  Status diagnose(Status failure) {
    if (failure == Status::not_finite) return failure;
    const bool is_rounding = iterated_.r == 0 || examiner_.is_at_rounding_level();
    if (failure == Status::precision_limit && !is_rounding) failure = Status::stagnated;
    if (is_rounding && error() <= 1e-8) return at_rounding();

    note([&](View p) { copy(system_.x, p); });
    note([&](View p) { system_.M != nullptr ? (*system_.M)(v_.r, p) : copy(v_.r, p); });
    if (examiner_.is_residual_near_constant()) note([](View p) { fill(p, T{1}); });
    // CG's own sign of a null vector needs only to be confirmed.
    const double null_gain =
        std::sqrt(failure == Status::singular ? std::sqrt(eps) : eps * std::sqrt(eps));
    const bool is_singular = weakest_ <= null_gain || examiner_.has_unreachable_row();
    if (is_rounding && !is_singular) return at_rounding();
    if (needs_definite()) cause_ = examiner_.probe_asymmetry();
    if (cause_ != nullptr) return Status::breakdown;
    if (!is_singular) return failure == Status::singular ? Status::breakdown : failure;
    if (sizeof(R) == 4)
      cause_ =
          "A looks singular in single precision: b is inconsistent with it, or it needs double";
    return Status::singular;
  }

  const AnyMethod<T, Space>& method_;
  const System<T, Space>& system_;
  const SolveOptions& options_;
  DriverVectors<T, Space> v_;
  const bool is_lenient_ = sizeof(R) == 4 && options_.rtol == default_rtol;
  const double rtol_ = is_lenient_ ? 1e-5 : options_.rtol;
  double scaled_rtol_ = rtol_;  // once it is equilibrated

  SolveResult result_{Status::converged, 0, 0};
  History history_{options_, result_};
  Examiner<T, Space> examiner_{method_.traits.name, system_, v_};
  ScaledSystem<T, Space> scaled_{method_.traits, system_, v_.spare};

  ResidualNorms plain_{};     // of x
  ResidualNorms iterated_{};  // the same as the method sees it
  double first_ = 0;          // the norm of the first guess's
  double least_ = unknown;    // `error()` so far
  bool is_best_ = true;       // x itself, rather than the copy
  bool has_sought_fixed_rows_ = false;
  int idle_restarts_ = 0;
  double weakest_ = unknown;  // the gain of A along any direction that was noted
  const char* cause_ = nullptr;
};

}  // namespace weft::detail
