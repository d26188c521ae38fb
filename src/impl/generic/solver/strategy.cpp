#include <weft/impl/generic/solver/strategy.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <weft/impl/generic/solver/costs.hpp>
#include <weft/krylov/detail/system.hpp>

namespace weft::detail {
namespace {

/// Enough for a floating body, or a few enclosed flows.
constexpr std::int64_t most_null_vectors = 8;

constexpr double forever = std::numeric_limits<double>::infinity();

/// Extrapolates the least residual so far, from its fall in the latter half of an attempt.
class Forecast {
 public:
  /// Takes the residuals at equal intervals.
  void add(double residual) {
    least_.push_back(least_.empty() ? residual : std::min(least_.back(), residual));
  }

  [[nodiscard]] double intervals_until(double tolerance) const {
    if (least_.back() <= tolerance) return 0;
    const std::size_t last = least_.size() - 1, middle = last / 2;
    const double fall = binary_digits(least_[middle] / least_[last]);
    if (!(fall > 0)) return forever;
    return binary_digits(least_[last] / tolerance) / fall * static_cast<double>(last - middle);
  }

 private:
  /// A piecewise linear log2, which unlike the library's is the same on every machine.
  static double binary_digits(double ratio) {
    int exponent = 0;
    const double fraction = std::frexp(ratio, &exponent);
    return exponent + 2 * (fraction - 1);
  }

  std::vector<double> least_;
};

void move_to_front(std::vector<Pairing>& pairings, const Pairing& pairing) {
  const auto found = std::ranges::find(pairings, pairing);
  std::rotate(pairings.begin(), found, found + 1);
}

}  // namespace

/// One solve.
class Strategy::Run {
 public:
  Run(Strategy& strategy, Workshop& workshop, Column& column, bool is_alone)
      : strategy_(strategy), workshop_(workshop), column_(column), is_alone_(is_alone) {}

  SolveResult solve() && {
    const bool may_fall_back = left_.size() > 1;
    if (may_fall_back) column_.save_x();
    Pairing pairing = left_.front();
    left_.erase(left_.begin());
    attempt(pairing);
    double least = result_.history.front();  // the residual of the x that is saved
    bool has_fallen_back = false;
    while (const std::optional<Pairing> next = successor(pairing)) {
      has_fallen_back = true;
      if (is_no_worse(least)) {
        column_.save_x();
        least = result_.residual;
      } else {
        column_.restore_x();
      }
      attempt(pairing = *next);
    }
    if (has_fallen_back && !is_no_worse(least)) {
      column_.restore_x();
      result_.residual = least;
    }
    return finish(pairing);
  }

 private:
  /// The direct solver gets its turn once iterating has cost this share of it, so that a forecast
  /// that is wrong loses a bounded factor.
  static constexpr double patience = 0.25;

  /// An attempt that was cut short may have ended worse than it began. At the limit of precision, a
  /// more accurate x may have the larger residual.
  [[nodiscard]] bool is_no_worse(double residual) const {
    return result_.converged() || result_.status == SolveStatus::precision_limit ||
           result_.residual <= residual;
  }

  void attempt(const Pairing& pairing) {
    SolveOptions options = iteration_options(options_);
    options.restart = pairing.restart;
    // One that takes longer doesn't suit A.
    if (pairing.has_multigrid() && strategy_.is_optional(pairing))
      options.max_iterations = std::min<std::int64_t>(options.max_iterations, 500);
    if (pairing.is_direct() && strategy_.is_optional(pairing))
      options.max_iterations = std::min<std::int64_t>(options.max_iterations, 50);

    const double step = iteration_seconds(problem_, pairing);
    const std::int64_t interval = review_interval(step);
    const double tolerance = std::max(options.rtol, problem_.is_single() ? 1e-5 : 1e-16);
    const bool reviews = has_direct();
    Forecast forecast;
    gave_way_ = false;
    if (reviews || options_.monitor) {
      options.monitor_interval =
          std::gcd(reviews ? interval : 0, options_.monitor ? options_.monitor_interval : 0);
      options.monitor = [&](std::int64_t done, double residual) {
        if (options_.monitor && done % options_.monitor_interval == 0 &&
            !options_.monitor(done, residual))
          return false;
        if (!reviews || done % interval != 0) return true;
        forecast.add(residual);
        gave_way_ =
            done > 0 && done < options.max_iterations &&
            direct_pays(spent_ + step * static_cast<double>(done),
                        step * static_cast<double>(interval) * forecast.intervals_until(tolerance));
        return !gave_way_;
      };
    }
    if (options_.on_attempt) options_.on_attempt(pairing.name());
    result_ = column_.iterate(pairing, options);
    if (pairing.is_direct() && problem_.is_singular) blame_null_space();
    gave_way_ = gave_way_ && result_.status == SolveStatus::cancelled;
    spent_ += step * static_cast<double>(result_.iterations);
  }

  /// Factors that know A's null space fail only for a b outside its range.
  void blame_null_space() {
    using enum SolveStatus;
    reason_ += "; A is singular to working precision";
    const SolveStatus status = result_.status;
    if (status == converged || status == cancelled || status == not_finite) return;
    if (status == precision_limit || (status == iteration_limit && result_.iterations < 8)) return;
    result_.status = singular;
    result_.message = explain(singular, "", problem_.is_single());
  }

  /// Each review waits for the device, so they come as seldom as the earliest turn allows.
  [[nodiscard]] std::int64_t review_interval(double step) const {
    const double steps = std::clamp(patience * analysis_seconds(problem_) / step, 8.0, 256.0);
    return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(steps)));
  }

  [[nodiscard]] bool has_direct() const { return !left_.empty() && left_.back().is_direct(); }

  /// Whether to turn to the direct solver, whose factors are then ready. So an iteration is given
  /// up only for factors that exist.
  bool direct_pays(double spent, double expected) {
    const auto is_due = [&](double seconds) {
      return spent >= patience * seconds && expected > seconds;
    };
    // The factorisation takes at least as long as the analysis.
    if (!has_direct() || !is_due(2 * analysis_seconds(problem_))) return false;
    const auto seconds = strategy_.direct_seconds(workshop_, reason_);
    return seconds && is_due(*seconds) && strategy_.prepare(workshop_, left_.back(), reason_);
  }

  /// The next pairing that may help and can be built, if any.
  std::optional<Pairing> successor(const Pairing& failed) {
    if (gave_way_) {
      reason_ += "; " + failed.name() + " was set to take longer than a direct solve";
      return take(left_.end() - 1);
    }
    const auto helps = [&](const Pairing& next) {
      return may_help(options_, failed, result_, next);
    };
    if (std::ranges::none_of(left_, helps)) return {};
    const std::size_t known = reason_.size();
    reason_ += "; " + failed.name() + " ended in " + to_string(result_.status);
    if (has_direct() && helps(left_.back()) && direct_pays(spent_, forever))
      return take(left_.end() - 1);
    while (!left_.empty()) {
      Pairing next = take(left_.begin());
      if (!helps(next) || (next.is_direct() && !is_worth_last_resort())) continue;
      if (is_alone_ && !next.is_direct()) workshop_.release_all_but(next.precond);
      if (strategy_.prepare(workshop_, next, reason_)) return next;
    }
    if (reason_.find(';', known + 1) == std::string::npos) reason_.resize(known);
    return {};
  }

  /// A singular matrix or rounding is most often the true cause, so a doubt of that is worth only a
  /// short factorisation.
  bool is_worth_last_resort() {
    const bool is_explained =
        result_.status == SolveStatus::singular || result_.status == SolveStatus::precision_limit;
    const double most = is_explained ? spent_ / patience + 1 : forever;
    if (analysis_seconds(problem_) > most) return false;
    const auto seconds = strategy_.direct_seconds(workshop_, reason_);
    return seconds && *seconds <= most;
  }

  Pairing take(std::vector<Pairing>::iterator place) {
    Pairing taken = std::move(*place);
    left_.erase(place);
    return taken;
  }

  SolveResult finish(const Pairing& pairing) {
    constexpr const char* caveat =
        "; each rank's subdomain was preconditioned, so x depends on the partition";
    if (problem_.ranks > 1 && strategy_.has_used_subdomains_ &&
        reason_.find(caveat + 2) == std::string::npos)
      reason_ += caveat;
    if (reason_.starts_with("; ")) reason_.erase(0, 2);
    if (result_.converged() && pairing != strategy_.first()) {
      Plan& next = strategy_.proven_.emplace(strategy_.plan_);
      move_to_front(next.pairings, pairing);
      next.reason = reason_;
    }
    result_.solver = pairing.solver;
    result_.precond = pairing.precond;
    result_.reason = std::move(reason_);
    if (!result_.converged())
      result_.advice = advice(problem_, options_, result_, strategy_.refused_);
    if (!options_.history) result_.history.clear();
    return std::move(result_);
  }

  Strategy& strategy_;
  Workshop& workshop_;
  Column& column_;
  bool is_alone_;
  const Problem& problem_ = strategy_.problem_;
  const SolverOptions& options_ = *strategy_.options_;
  std::vector<Pairing> left_ = strategy_.plan_.pairings;
  std::string reason_ = strategy_.plan_.reason;
  SolveResult result_;
  double spent_ = 0;       // by the attempts that have ended
  bool gave_way_ = false;  // the last attempt was stopped for the direct solver
};

Strategy::Strategy(const Problem& problem, const SolverOptions& options)
    : problem_(problem),
      options_(&options),
      planned_(plan_for(problem, options)),
      plan_(planned_) {}

void Strategy::inherit(const Strategy& before) {
  if (planned_.pairings != before.planned_.pairings ||
      planned_.node_size != before.planned_.node_size)
    return;
  move_to_front(plan_.pairings, before.first());
  plan_.reason = before.plan_.reason;
}

void Strategy::set_up(Workshop& workshop) {
  // A pairing with no preconditioner always ends this.
  while (!prepare(workshop, first(), plan_.reason)) plan_.pairings.erase(plan_.pairings.begin());
  workshop.release_all_but(first().precond);
}

SolveResult Strategy::solve(Workshop& workshop, Column& column, bool is_alone) {
  return Run(*this, workshop, column, is_alone).solve();
}

std::int64_t Strategy::most_together(std::int64_t most) const {
  // GMRES would need a basis for each, and renumbering or a null space may wrap A.
  const std::string& solver = first().solver;
  if (solver == "gmres" || solver == "lsmr" || options_->reorder || options_->null_space.bases)
    return 1;
  if (!options_->max_memory_bytes) return most;
  const double room =
      static_cast<double>(*options_->max_memory_bytes) - attempt_bytes(problem_, first());
  const double fitting = std::min(room / column_bytes(problem_), static_cast<double>(most));
  return fitting >= 1 ? static_cast<std::int64_t>(fitting) : 1;
}

void Strategy::remember(Workshop& workshop) {
  if (proven_) plan_ = std::move(*proven_);
  proven_.reset();
  workshop.release_all_but(first().precond);
}

bool Strategy::is_optional(const Pairing& pairing) const {
  return options_->precond.empty() && pairing.precond != "none";
}

PreconditionerOptions Strategy::options_for(const Pairing& pairing) const {
  const SolverOptions& given = *options_;
  PreconditionerOptions options{.shift = given.shift};
  options.block_size = given.block_size.value_or(options.block_size);
  // ILU(k) comes unasked only after ILU(0) has failed.
  options.fill = given.fill.value_or(is_optional(pairing) ? 2 : options.fill);
  options.multigrid.block_size = given.block_size;
  if (!given.block_size && plan_.node_size > 0) options.multigrid.block_size = plan_.node_size;
  options.field_split = {pairing.solver != "minres", options.multigrid};
  options.direct = {direct_budget(problem_, given), most_null_vectors};
  const bool suits_restricted = pairing.precond.starts_with("ilu") &&
                                (pairing.solver == "gmres" || pairing.solver == "bicgstab");
  options.schwarz = {static_cast<int>(given.overlap), given.restricted.value_or(suits_restricted)};
  return options;
}

bool Strategy::refuse(const std::string& precond, const std::string& cause, std::string& reason) {
  refused_.push_back(precond);
  reason += "; " + precond + " " + cause;
  return false;
}

bool Strategy::prepare(Workshop& workshop, const Pairing& pairing, std::string& reason) {
  const std::string& name = pairing.precond;
  if (std::ranges::count(refused_, name) > 0) return false;
  const bool may_skip = is_optional(pairing);
  const auto limit = options_->max_memory_bytes;
  const bool is_extra = pairing != first() || pairing.has_multigrid();
  if (may_skip && is_extra && limit &&
      attempt_bytes(problem_, pairing) > static_cast<double>(*limit)) {
    reason += "; " + pairing.name() + " would pass `max-memory-bytes`";
    return false;
  }
  has_used_subdomains_ = has_used_subdomains_ || pairing.depends_on_partition();
  try {
    if (workshop.build(name, options_for(pairing)) > 0) problem_.is_singular = true;
    return true;
  } catch (const PivotError& error) {
    if (may_skip) {
      problem_.is_singular = problem_.is_singular || pairing.is_direct();
      return refuse(name,
                    pairing.is_direct()
                        ? "found A singular, with many null vectors"
                        : message("met a bad pivot in row ", error.row(), " (counted from 0)"),
                    reason);
    }
    if (pairing.is_direct()) throw;
    const std::string text = error.what();
    const bool shifts = name.starts_with("ilu") && problem_.study.zero_diagonal_rows == 0;
    throw PivotError(message(text.substr(0, text.find(';')), "; try ",
                             shifts ? "a larger `shift`, or " : "", "`precond=none`"),
                     error.row());
  } catch (const LimitError& error) {
    if (may_skip) return refuse(name, "met a limit of size", reason);
    if (!pairing.is_direct()) throw;
    fail<LimitError>(error.what(), "; raise `max-direct-bytes`");
  } catch (const OutOfMemoryError&) {
    if (!may_skip) throw;
    return refuse(name, "ran out of memory", reason);
  }
}

std::optional<double> Strategy::direct_seconds(Workshop& workshop, std::string& reason) {
  if (std::ranges::count(refused_, "direct") > 0 || !has_direct_solver()) return {};
  const std::int64_t budget = direct_budget(problem_, *options_);
  try {
    if (!factor_cost_) factor_cost_ = workshop.analyse({budget, most_null_vectors});
  } catch (const Error& error) {
    if (dynamic_cast<const CudaError*>(&error) != nullptr) throw;
    refuse("direct", message("failed (", error.what(), ")"), reason);
    return {};
  }
  if (!factor_cost_) return {};
  if (factor_cost_->bytes <= static_cast<double>(budget))
    return analysis_seconds(problem_) + factor_seconds(problem_, *factor_cost_);
  refuse("direct",
         message("would need `max-direct-bytes=", std::llround(factor_cost_->bytes) + 1, "`"),
         reason);
  return {};
}

}  // namespace weft::detail
