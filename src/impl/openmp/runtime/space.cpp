// How many threads the space has, and which of them run a loop.
#include <omp.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/impl/openmp/primitives/backend.hpp>
#include <weft/impl/openmp/runtime/handover.hpp>
#include <weft/impl/openmp/runtime/team.hpp>
#include <weft/space/detail/control_group.hpp>
#include <weft/space/openmp.hpp>

namespace weft {
namespace detail::openmp {
namespace {

struct Cores {
  int count = omp_get_num_procs();
  int granted = std::min(count, cpu_quota());

  [[nodiscard]] bool has_quota() const { return granted < count; }
};

const Cores& cores() {
  static const Cores once;
  return once;
}

/// A plain parallel region. Returns about how long one thread would have taken.
Clock::duration run_in_region(int size, const Loop& loop) {
  Clock::duration first_task{};
// The region has `size` threads even for fewer tasks, as GCC's runtime ends those left out of it.
#pragma omp parallel for num_threads(size) schedule(static, 1)
  for (int t = 0; t < loop.tasks; ++t) {
    const Clock::time_point begin = Clock::now();
    loop.task(t);
    if (t == 0) first_task = Clock::now() - begin;
  }
  return first_task * loop.tasks;
}

/// True inside a task, and once this thread's `Caller` is gone: destructors may still call weft.
thread_local bool runs_serially = false;

/// The state that a calling thread keeps between loops.
class Caller {
 public:
  /// Null before the first loop.
  static inline thread_local Caller* existing = nullptr;

  static Caller& of_this_thread() {
    [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, [] {
      if (existing == nullptr) return;
      existing->team_.forget_threads();
      existing->handover_.reset();
    });
    thread_local Caller caller;
    return caller;
  }

  void run(int size, const Loop& loop) {
    if (handover_ && handover_->is_active()) {
      team_.stop();
      const Clock::time_point begin = Clock::now();
      const Clock::duration serial_time = run_in_region(size, loop);
      const Clock::time_point end = Clock::now();
      handover_->after_region(end - begin - serial_time, end);
    } else {
      team_.run(size, loop);
      if (handover_ && size <= cores().count) handover_->after_team(size, Clock::now());
    }
  }

  [[nodiscard]] int resting() const { return team_.resting(); }

 private:
  Caller() : team_(cores().has_quota()) {
    existing = this;
    // Only the main thread hands over, since only one thread's regions can have the cores to
    // themselves. Under a CPU quota none does, as a region's spinning would use the quota up.
    if (gettid() == getpid() && !cores().has_quota()) handover_.emplace();
  }
  ~Caller() {
    existing = nullptr;
    runs_serially = true;
  }

  Team team_;
  std::optional<Handover> handover_;
};

/// Keeps the exception of the lowest task, which is the one that a serial loop would throw.
class FirstError {
 public:
  void catch_from(int task) {
    const std::lock_guard lock(mutex_);
    if (error_ && task_ < task) return;
    task_ = task;
    error_ = std::current_exception();
  }
  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::mutex mutex_;
  std::exception_ptr error_;
  int task_ = 0;
};

}  // namespace

void run(OpenMP space, int tasks, FunctionRef<void(int)> task) {
  if (tasks == 1) return task(0);

  FirstError error;
  const auto guarded = [task, &error](int t) noexcept {
    const bool ran_serially = std::exchange(runs_serially, true);
    try {
      task(t);
    } catch (...) {
      error.catch_from(t);
    }
    runs_serially = ran_serially;
  };
  const Loop loop{tasks, guarded};
  if (omp_in_parallel() != 0) {
    // The program has enabled nesting, and only a nested region inherits this thread's
    // OpenMP places.
    run_in_region(tasks, loop);
  } else {
    Caller::of_this_thread().run(std::max(tasks, space.threads()), loop);
  }
  error.rethrow();
}

int resting_threads() { return Caller::existing == nullptr ? 0 : Caller::existing->resting(); }

}  // namespace detail::openmp

OpenMP::OpenMP(int threads) : threads_(threads) {
  if (threads < 1) detail::fail<ArgumentError>("OpenMP: ", threads, " threads; the least is 1");
}

int OpenMP::threads() const noexcept {
  using detail::openmp::cores;
  const bool would_nest_too_deep = omp_get_active_level() >= omp_get_max_active_levels();
  if (detail::openmp::runs_serially || would_nest_too_deep) return 1;
  int wanted = threads_;
  if (wanted == 0) {
    // The runtime's default is a thread to each core, whatever the quota.
    wanted = omp_get_max_threads();
    if (wanted == cores().count) wanted = cores().granted;
  }
  return std::min(wanted, omp_get_thread_limit());
}

}  // namespace weft
