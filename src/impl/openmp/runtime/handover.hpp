// When a thread's loops leave its `Team` for plain parallel regions.
#pragma once

#include <cstdint>

#include <weft/impl/openmp/runtime/backoff.hpp>

namespace weft::detail::openmp {

/// What all threads of the process have had since it began.
struct Usage {
  [[nodiscard]] static Usage measure();

  Clock::duration cpu{};
  std::int64_t preemptions = 0;
};

/// A program that alternates parallel regions of its own with weft's loops has two threads to each
/// core, and pays for a switch between them each time. Its threads then serve both, for as long as
/// their barriers don't stall.
class Handover {
 public:
  explicit Handover(Usage (*measure)() = Usage::measure) : measure_(measure) {}

  [[nodiscard]] bool is_active() const { return is_active_; }

  /// After a loop on a team of `size`. It begins the handover if the process has had that many
  /// cores to itself, and yet its threads keep displacing each other.
  void after_team(int size, Clock::time_point now);

  /// After a region that took `loss` longer than one thread would have, which is mostly negative.
  /// It ends the handover if such losses add up.
  void after_region(Clock::duration loss, Clock::time_point now);

 private:
  Usage (*measure_)();
  bool is_active_ = false;
  bool was_switching_ = false;
  Usage sample_;
  Clock::time_point sampled_;
  Clock::duration debt_{};
  Backoff backoff_;
};

}  // namespace weft::detail::openmp
