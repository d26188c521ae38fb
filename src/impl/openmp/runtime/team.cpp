#include <weft/impl/openmp/runtime/team.hpp>

#include <omp.h>
#include <sched.h>

#include <chrono>
#include <memory>
#include <utility>

#include <weft/impl/openmp/runtime/futex.hpp>

namespace weft::detail::openmp {
namespace {

using namespace std::chrono_literals;

// A thread spins this long before it sleeps. Waking a team takes up to a tenth of that.
constexpr auto spin_time = 1ms;
// A worker yields this often, between tasks. That shows whether other work needs the core, and
// makes preemption in mid-task rare.
constexpr auto yield_interval = 50us;
// A gap that counts as losing the core: longer than an interrupt, and shorter than a time slice.
constexpr auto least_loss = 500us;
// A worker steals only after a task this long. After a shorter one, looking costs more than
// it gains.
constexpr auto worth_helping = 20us;
// An unused team ends after one or two of these periods. While it lasts, the OpenMP runtime counts
// its threads, and so lets the threads of the program's own regions spin less.
constexpr auto linger_time = 250ms;

}  // namespace

bool Team::Slot::claim() {
  State expected = State::offered;
  return state.load(std::memory_order_relaxed) == expected &&
         state.compare_exchange_strong(expected, State::claimed, std::memory_order_acquire);
}

void Team::Slot::finish() {
  if (state.exchange(State::empty, std::memory_order_release) == State::awaited) futex_wake(state);
}

/// Spins and then sleeps, but never yields: that would cost the caller a time slice for a task
/// of microseconds.
void Team::Slot::await() {
  const auto is_done = [&] { return state.load(std::memory_order_acquire) == State::empty; };
  if (is_done()) return;
  for (const auto deadline = Clock::now() + spin_time; Clock::now() < deadline; cpu_relax()) {
    if (is_done()) return;
  }
  State expected = State::claimed;
  if (state.compare_exchange_strong(expected, State::awaited)) futex_wait(state, State::awaited);
}

void Team::Slot::wake_worker() {
  if (asleep.load() == Flag::clear) return;
  asleep = Flag::clear;
  futex_wake(asleep);
}

// The caller's side.

void Team::run(int size, const Loop& loop) {
  const bool has_ended = use_.exchange(Use::in_loop) == Use::ended || !primary_;
  // Part of a larger team will do, unless its threads are bound, and so spread over the places.
  if (has_ended || size > this->size() || (size < this->size() && is_bound_)) start(size);

  for (int t = 1; t < loop.tasks; ++t) {
    slot(t).loop = &loop;
    slot(t).state.store(Slot::State::offered, std::memory_order_release);
  }
  // Either a worker that is falling asleep sees its offer, or we see that it sleeps.
  std::atomic_thread_fence(std::memory_order_seq_cst);
  for (int t = 1; t < loop.tasks; ++t) slot(t).wake_worker();

  loop.task(0);
  take_unclaimed(loop);
  for (int t = 1; t < loop.tasks; ++t) slot(t).await();
  use_.store(Use::recent, std::memory_order_relaxed);
}

void Team::take_unclaimed(const Loop& loop) {
  for (int t = 1; t < loop.tasks; ++t) {
    if (!slot(t).claim()) continue;
    slot(t).missed.fetch_add(1, std::memory_order_relaxed);
    loop.task(t);
    slot(t).finish();
  }
}

/// Doesn't wait for the workers. If no thread can be started, the caller runs all the tasks.
void Team::start(int size) {
  stop();
  if (size != this->size()) slots_ = std::vector<Slot>(static_cast<std::size_t>(size));
  for (Slot& each : slots_) std::construct_at(&each);
  is_bound_ = omp_get_proc_bind() != omp_proc_bind_false;
  dismissed_ = Flag::clear;
  use_ = Use::in_loop;

  const auto entry = [](void* team) -> void* {
    static_cast<Team*>(team)->run_primary();
    return nullptr;
  };
  if (pthread_t thread{}; pthread_create(&thread, nullptr, entry, this) == 0) primary_ = thread;
}

void Team::stop() {
  if (!primary_) return;
  const pthread_t thread = *primary_;
  dismiss();
  pthread_join(thread, nullptr);
  primary_.reset();
}

void Team::dismiss() {
  dismissed_ = Flag::set;
  futex_wake(dismissed_);
  for (Slot& each : slots_) each.wake_worker();
}

// The region's side.

void Team::run_primary() {
  // GCC's runtime spins for milliseconds when a region starts and ends, unless the team outnumbers
  // the cores. So a team with one thread for each core gets a spare member, which only sleeps.
#pragma omp parallel num_threads(size() == omp_get_num_procs() ? size() + 1 : size())
  {
    const int member = omp_get_thread_num();
    if (member == 0) {
      dismiss_once_unused();
    } else if (member < size()) {
      serve(member);
    } else {
      futex_wait(dismissed_, Flag::clear);
    }
  }
}

void Team::dismiss_once_unused() {
  const auto step = [&](Use from, Use to) { return use_.compare_exchange_strong(from, to); };
  while (!is_dismissed()) {
    futex_wait_for(dismissed_, Flag::clear, linger_time);
    if (!step(Use::recent, Use::none) && step(Use::none, Use::ended)) dismiss();
  }
}

void Team::serve(int member) {
  Slot& own = slot(member);
  Clock::time_point now = Clock::now(), active = now, yielded = now, returned;
  while (!is_dismissed()) {
    const std::uint32_t missed = own.missed.load(std::memory_order_relaxed);
    if (own.claim()) {
      own.loop->task(member);
      active = Clock::now();
      if (active - now > worth_helping) {
        take_unclaimed(*own.loop);
        active = Clock::now();
      }
      own.finish();
      now = active;
    } else if (now - active > spin_time) {
      sleep(own);
      now = active = Clock::now();
      continue;
    }

    if (now - yielded > yield_interval) {
      yielded = now;
      sched_yield();
    } else {
      cpu_relax();
    }

    // Time off the core counts as a loss only if this worker missed loops, since the program's own
    // threads may have had the core. Under a CPU quota it always counts, as throttling stops the
    // caller too.
    const Clock::time_point before = std::exchange(now, Clock::now());
    if (now - before > least_loss && (has_quota_ || own.missed.load() - missed > 1)) {
      backoff_.report_loss(returned, before, now);
      rest();
      now = active = returned = Clock::now();
    }
  }
}

/// Sleeps until the next task is offered.
void Team::sleep(Slot& own) {
  own.asleep = Flag::set;
  if (own.state.load() != Slot::State::offered && !is_dismissed())
    futex_wait(own.asleep, Flag::set);
  own.asleep = Flag::clear;
}

/// Sleeps until the backoff lets this worker rejoin, and ignores any tasks that are offered.
void Team::rest() {
  ++resting_;
  while (!is_dismissed()) {
    const Clock::duration wait = backoff_.try_return(Clock::now());
    if (wait == Clock::duration::zero()) break;
    futex_wait_for(dismissed_, Flag::clear, wait);
  }
  --resting_;
}

}  // namespace weft::detail::openmp
