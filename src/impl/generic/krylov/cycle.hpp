// One restart cycle of a method, as the host sees it: the request, and the outcome.
#pragma once

#include <cstdint>
#include <optional>

#include <weft/detail/function_ref.hpp>
#include <weft/impl/generic/krylov/pass.hpp>
#include <weft/krylov/options.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail {

/// Counts a solve's iterations, keeps their history, and tells the monitor.
class History {
 public:
  History(const SolveOptions& options, SolveResult& result) : options_(options), result_(result) {}

  [[nodiscard]] std::int64_t iterations() const { return result_.iterations; }
  [[nodiscard]] bool is_cancelled() const { return cancelled_; }
  /// The most iterations that may run before the host must poll, for the monitor or the history.
  [[nodiscard]] std::int64_t max_batch() const {
    if (!options_.monitor) return kept_estimates;
    return min(options_.monitor_interval - iterations() % options_.monitor_interval,
               kept_estimates);
  }

  /// `begin` takes the residual before the first iteration, and `add` the one after each.
  void begin(double residual) {
    if (options_.history) result_.history.push_back(residual);
    if (options_.monitor && iterations() % options_.monitor_interval == 0) {
      cancelled_ = !options_.monitor(iterations(), residual);
    }
  }
  void add(double residual) {
    ++result_.iterations;
    begin(residual);
  }

 private:
  const SolveOptions& options_;
  SolveResult& result_;
  bool cancelled_ = false;
};

/// How a cycle ended, and how the method's estimate of the relative residual moved during it.
struct CycleOutcome {
  explicit CycleOutcome(double first) : last(first), least(first), halved_to(first) {}

  std::optional<SolveStatus> stop;  // or nothing, if the monitor cancelled it
  std::int64_t iterations = 0;
  double last;
  double least;
  std::int64_t least_at = 0;  // the iteration that reached `least`
  double halved_to;           // the estimate when it last fell by half
  std::int64_t halved_at = 0;

  void add(double estimate) {
    ++iterations;
    last = estimate;
    if (estimate < least) {
      least = estimate;
      least_at = iterations;
    }
    if (estimate < halved_to / 2) {
      halved_to = estimate;
      halved_at = iterations;
    }
  }

  /// The iterations since the estimate last fell by half.
  [[nodiscard]] std::int64_t stalled() const { return iterations - halved_at; }
};

/// What the driver gives a method for one cycle.
template <Real R>
struct CycleRequest {
  CycleGoal<R> goal;
  double to_relative;  // turns the method's residual norm into a relative residual
  History& history;
  /// Called at intervals while the estimate doesn't fall. It returns a reason to stop, if any.
  FunctionRef<std::optional<SolveStatus>(const CycleOutcome&)> on_stall;
};

}  // namespace weft::detail
