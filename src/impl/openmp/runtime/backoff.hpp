// Decides when a worker that lost its core to other work may rejoin its team.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

namespace weft::detail::openmp {

using Clock = std::chrono::steady_clock;

/// Workers rejoin one at a time, and one that loses its core again delays all the others. So a team
/// grows until it fills the idle cores, and if there are none, it seldom disturbs the busy ones.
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
  // Caps the wait, or a process that was suspended for an hour would run serially for sixteen.
  static constexpr Clock::duration longest = std::chrono::seconds(1);

  std::atomic<Clock::time_point> next_{};
};

}  // namespace weft::detail::openmp
