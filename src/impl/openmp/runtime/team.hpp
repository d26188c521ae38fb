// The threads that help one calling thread with its loops.
//
// A parallel region for each loop would end in a barrier, and so wait for every thread to get a
// core, which takes milliseconds on a busy machine. Instead a thread of our own, the primary, keeps
// one region open, whose other members are the workers. They get their stacks, binding and thread
// numbers from the OpenMP runtime as usual. The caller stays outside the region, does the work of
// member 0, and steals any task that its worker hasn't claimed. So it only ever waits for work that
// has begun.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include <weft/detail/function_ref.hpp>
#include <weft/impl/openmp/runtime/backoff.hpp>

namespace weft::detail::openmp {

/// `task(0)` to `task(tasks - 1)`, none of which throws.
struct Loop {
  int tasks;
  FunctionRef<void(int)> task;
};

class Team {  // NOLINT(clang-analyzer-optin.performance.Padding): against false sharing
 public:
  /// `has_quota` says that the process gets less CPU time than its cores have.
  explicit Team(bool has_quota) : has_quota_(has_quota) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() { stop(); }

  /// Runs the loop on `size` threads, which are at least as many as its tasks. The caller takes
  /// task 0, and where cores are idle worker `t` takes task `t`, so that data stays near its core.
  void run(int size, const Loop& loop);

  /// Ends the threads. The next loop starts new ones.
  void stop();

  /// How many workers are backing off, because other work needs their cores.
  [[nodiscard]] int resting() const { return resting_.load(std::memory_order_relaxed); }

  /// Called in the child of a fork, which has none of the threads.
  void forget_threads() {
    primary_.reset();
    resting_ = 0;
  }

 private:
  static constexpr int cache_line = 64;

  enum class Flag : std::uint32_t { clear, set };  // NOLINT(performance-enum-size): a futex
  enum class Use : std::uint8_t { in_loop, recent, none, ended };

  /// Where task `t` is offered to worker `t`. Whoever claims it runs it.
  struct Slot {
    // NOLINTNEXTLINE(performance-enum-size): a futex
    enum class State : std::uint32_t { empty, offered, claimed, awaited };

    [[nodiscard]] bool claim();
    void finish();
    void await();
    void wake_worker();

    alignas(cache_line) std::atomic<State> state = State::empty;
    const Loop* loop = nullptr;
    std::atomic<std::uint32_t> missed = 0;  // tasks that others took
    // On a cache line of its own, which then stays in the caller's cache.
    alignas(cache_line) std::atomic<Flag> asleep = Flag::clear;
  };

  [[nodiscard]] int size() const { return static_cast<int>(slots_.size()); }
  [[nodiscard]] Slot& slot(int member) { return slots_[static_cast<std::size_t>(member)]; }
  [[nodiscard]] bool is_dismissed() const { return dismissed_.load() == Flag::set; }

  void start(int size);
  void dismiss();
  void take_unclaimed(const Loop& loop);

  void run_primary();
  void dismiss_once_unused();
  void serve(int member);
  void sleep(Slot& own);
  void rest();

  const bool has_quota_;
  bool is_bound_ = false;
  std::vector<Slot> slots_;
  std::optional<pthread_t> primary_;
  std::atomic<Flag> dismissed_ = Flag::clear;
  // Workers poll the cache line above, so this one, which every loop writes, is separate.
  alignas(cache_line) std::atomic<Use> use_ = Use::ended;
  std::atomic<int> resting_ = 0;
  Backoff backoff_;
};

}  // namespace weft::detail::openmp
