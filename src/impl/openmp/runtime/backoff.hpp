// When the workers of a team that have lost their cores may try for them again.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

namespace weft::detail::openmp {

using Clock = std::chrono::steady_clock;

/// Workers come back one at a time, and one that loses its core again holds up the rest. So a team
/// grows until it fills the idle cores, and where there are none, it seldom disturbs the busy ones.
class Backoff {
 public:
  /// A worker that last came back at `returned` had no core from `from` until `now`.
  void report_loss(Clock::time_point returned, Clock::time_point from, Clock::time_point now) {
    const Clock::duration lost = now - from;
    // A single loss is likely to be a passing daemon.
    const bool is_repeated = from < returned + 4 * lost;
    const Clock::time_point until = now + std::min(is_repeated ? 16 * lost : lost, longest);
    Clock::time_point next = next_.load();
    while (next < until && !next_.compare_exchange_weak(next, until)) {
    }
  }

  /// Zero if a worker may come back `now`, and otherwise the time until it should ask again.
  [[nodiscard]] Clock::duration try_return(Clock::time_point now) {
    Clock::time_point next = next_.load();
    while (next <= now) {
      if (next_.compare_exchange_weak(next, now + trial)) return Clock::duration::zero();
    }
    return next - now;
  }

 private:
  // A worker finds out within a time slice whether its core is free.
  static constexpr Clock::duration trial = std::chrono::milliseconds(4);
  // A process that was stopped for an hour should not go on alone for sixteen.
  static constexpr Clock::duration longest = std::chrono::seconds(1);

  std::atomic<Clock::time_point> next_{};
};

}  // namespace weft::detail::openmp
