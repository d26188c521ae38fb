// Decides when a thread's loops switch from its `Team` to plain OpenMP parallel regions.
#pragma once

#include <cstdint>

#include <weft/impl/openmp/runtime/backoff.hpp>

namespace weft::detail::openmp {

/// The CPU time and the involuntary context switches of the whole process, since it began.
struct Usage {
  [[nodiscard]] static Usage measure();

  Clock::duration cpu{};
  std::int64_t preemptions = 0;
};

/// A program that alternates its own parallel regions with weft's loops has two threads on each
/// core, and pays for a context switch at every change. weft then hands its loops over to the
/// program's OpenMP threads, for as long as their barriers don't stall.
class Handover {
 public:
  explicit Handover(Usage (*measure)() = Usage::measure) : measure_(measure) {}

  [[nodiscard]] bool is_active() const { return is_active_; }

  /// Called after a loop on a team of `size`. It begins the handover if the process has had that
  /// many cores to itself, and yet its threads keep preempting each other.
  void after_team(int size, Clock::time_point now);

  /// Called after a region that took `loss` longer than one thread would have; `loss` is usually
  /// negative. It ends the handover if such losses add up.
  void after_region(Clock::duration loss, Clock::time_point now);

 private:
  Usage (*measure_)();
  bool is_active_ = false;
  bool was_switching_ = false;
  Usage sample_;
  Clock::time_point sampled_;
  Clock::duration total_loss_{};
  Backoff backoff_;
};

}  // namespace weft::detail::openmp
