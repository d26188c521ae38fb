#include <weft/impl/openmp/runtime/handover.hpp>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <utility>

namespace weft::detail::openmp {
namespace {

using namespace std::chrono_literals;

// Long enough to span a few time slices.
constexpr auto sampling_time = 8ms;
// Per thread and `sampling_time`. Rarer context switches cost little.
constexpr std::int64_t least_preemptions = 4;
// Losses are ignored for this long after a handover. The program's threads have been crowded onto
// few cores, and stall until the scheduler spreads them out.
constexpr auto settling_time = 50ms;
// What a region on idle cores may cost.
constexpr auto region_overhead = 20us;
// The total loss that ends a handover. It is less than a single stall of one time slice.
constexpr auto max_total_loss = 2ms;

/// In a forked child, GCC's OpenMP runtime waits for ever for the parent's threads. The fork may
/// have come before weft was loaded, so this asks the kernel.
bool may_be_forked_child() {
  constexpr unsigned forked_without_exec = 0x40;
  std::array<char, 256> text{};  // a loop allocates nothing
  const int file = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
  if (file < 0) return true;
  const bool is_read = read(file, text.data(), text.size() - 1) > 0;
  close(file);
  const char* name_end = std::strrchr(text.data(), ')');
  unsigned flags = 0;
  return !is_read || name_end == nullptr ||
         // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel wrote it
         std::sscanf(name_end, ") %*c %*d %*d %*d %*d %*d %u", &flags) != 1 ||
         (flags & forked_without_exec) != 0;
}

Clock::duration duration_of(timeval time) { return time.tv_sec * 1s + time.tv_usec * 1us; }

}  // namespace

Usage Usage::measure() {
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  return {duration_of(used.ru_utime) + duration_of(used.ru_stime), used.ru_nivcsw};
}

void Handover::after_team(int size, Clock::time_point now) {
  const Clock::duration elapsed = now - sampled_;
  if (elapsed < sampling_time) return;
  sampled_ = now;
  const Usage before = std::exchange(sample_, measure_());
  const bool has_the_cores = sample_.cpu - before.cpu > 0.7 * size * elapsed;
  const bool is_switching =
      has_the_cores && sample_.preemptions - before.preemptions >=
                           least_preemptions * size * (elapsed / sampling_time);
  // It takes two such samples in a row, since a new team's threads share cores at first.
  is_active_ = std::exchange(was_switching_, is_switching) && is_switching &&
               backoff_.try_return(now) == Clock::duration::zero() && !may_be_forked_child();
}

void Handover::after_region(Clock::duration loss, Clock::time_point now) {
  const Clock::time_point settled = sampled_ + settling_time;
  if (now < settled) return;
  total_loss_ = std::max(total_loss_ + loss - region_overhead, Clock::duration::zero());
  if (total_loss_ < max_total_loss) return;
  backoff_.report_loss(settled, now - std::exchange(total_loss_, {}), now);
  is_active_ = was_switching_ = false;
  sampled_ = now;
  sample_ = measure_();
}

}  // namespace weft::detail::openmp
