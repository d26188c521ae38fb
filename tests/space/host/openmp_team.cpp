// The threads behind the OpenMP space: on cores that they must share, across a fork, and beside a
// program's own parallel regions.
#include <weft/config.hpp>

#if WEFT_HAS_OPENMP

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <latch>
#include <thread>

#include <weft/impl/openmp/runtime/backoff.hpp>
#include <weft/impl/openmp/runtime/handover.hpp>

#include "support/child.hpp"
#include "support/support.hpp"

// LLVM's OpenMP loses memory of its own when a team changes its size.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): LSan's hook
extern "C" const char* __lsan_default_suppressions() { return "leak:libomp.so"; }

namespace test {
namespace {

using namespace std::chrono_literals;
namespace openmp = weft::detail::openmp;

/// 1 + 2 + ... + 100000 is 5000050000.
bool sums_right(weft::OpenMP team) {
  std::vector<double> values(100'000);
  weft::for_each(team, 100'000, [&](std::int64_t i) { values[i] = static_cast<double>(i + 1); });
  return weft::sum(weft::view_of(values).on(team)) == 5'000'050'000;
}

/// Calls `body(i)` on `count` threads that are all in the loop at once.
template <class Body>
void on_each_thread(int count, const Body& body) {
  std::latch all(count);
  weft::for_each(weft::OpenMP(count), count, [&](std::int64_t i) {
    body(i);
    all.arrive_and_wait();
  });
}

/// A thread of its own has a new team, whatever ran before.
template <class Body>
void on_new_thread(const Body& body) {
  std::thread(body).join();
}

void own_region() {
  std::atomic<int> members = 0;
#pragma omp parallel num_threads(2)
  ++members;
  EXPECT_EQ(members, 2);
}

TEST(OpenMPTeam, ALoopEndsWithoutWorkersThatCantRun) {
  static std::atomic<int> held;
  static std::atomic<bool> released;
  held = 0;
  released = false;
  const auto before = std::signal(SIGUSR1, [](int) {
    for (++held; !released;) usleep(1000);
  });
  on_new_thread([] {
    std::vector<pthread_t> threads(4);
    on_each_thread(4, [&](std::int64_t i) { threads[i] = pthread_self(); });
    for (int i = 1; i < 4; ++i) pthread_kill(threads[i], SIGUSR1);
    while (held < 3) std::this_thread::yield();
    EXPECT_TRUE(sums_right(weft::OpenMP(4)));
    released = true;
  });
  std::signal(SIGUSR1, before);
}

TEST(OpenMPTeam, EachIndexRunsOnceWithManyThreadsOnOneCore) {
  on_new_thread([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
    std::vector<int> runs(37);
    for (int loop = 0; loop < 20'000; ++loop) {
      weft::for_each(weft::OpenMP(2 + loop % 15), 37, [&](std::int64_t i) { ++runs[i]; });
    }
    EXPECT_THAT(runs, Each(20'000));
  });
}

TEST(OpenMPTeam, FollowsTheRuntimesThreadCountAndNumbers) {
  on_new_thread([] {
    const int count = omp_get_num_procs() + 1;
    omp_set_num_threads(count);
    EXPECT_EQ(weft::OpenMP().threads(), count);
    std::vector<int> numbers(3);
    on_each_thread(3, [&](std::int64_t i) { numbers[i] = omp_get_thread_num(); });
    EXPECT_THAT(numbers, testing::UnorderedElementsAre(0, 1, 2));
  });
}

TEST(OpenMPTeam, StartsAgainAfterAPause) {
  on_each_thread(3, [](std::int64_t) {});
  std::this_thread::sleep_for(700ms);
  std::atomic<int> arrived = 0;
  on_each_thread(3, [&](std::int64_t) { ++arrived; });
  EXPECT_EQ(arrived, 3);
}

TEST(OpenMPTeam, WorksBetweenAndInsideAProgramsOwnRegions) {
  for (int turn = 0; turn < 100; ++turn) {
    own_region();
    ASSERT_TRUE(sums_right(weft::OpenMP(2)));
  }
  const int before = omp_get_max_active_levels();
  for (const int levels : {1, 2}) {
    omp_set_max_active_levels(levels);
#pragma omp parallel num_threads(2)
    {
      EXPECT_EQ(weft::OpenMP(3).threads(), levels == 1 ? 1 : 3);
      EXPECT_TRUE(sums_right(weft::OpenMP(3)));
    }
  }
  omp_set_max_active_levels(before);
}

TEST(OpenMPTeam, WorksInAForkedChildAndItsChild) {
  const auto works = [] {
    on_each_thread(3, [](std::int64_t) {});
    return sums_right(weft::OpenMP(3));
  };
  own_region();
  EXPECT_TRUE(holds_in_child(works));
  ASSERT_TRUE(works());
  EXPECT_TRUE(holds_in_child([] { return true; }));
  EXPECT_TRUE(holds_in_child([&] { return works() && holds_in_child(works); }));
  EXPECT_TRUE(works());
}

TEST(OpenMPTeam, WorksInAnExitHandler) {
  EXPECT_TRUE(holds_in_child([] {
    std::atexit([] { _exit(sums_right(weft::OpenMP(3)) ? 0 : 1); });
    return !sums_right(weft::OpenMP(3));
  }));
}

TEST(OpenMPBackoff, GrowsWithARepeatedLossAndLetsOneWorkerBackAtATime) {
  const openmp::Clock::time_point t{1h};
  openmp::Backoff backoff;
  backoff.report_loss({}, t - 3ms, t);
  EXPECT_EQ(backoff.try_return(t), 3ms);
  EXPECT_EQ(backoff.try_return(t + 3ms), 0ms);
  EXPECT_EQ(backoff.try_return(t + 3ms), 4ms);
  backoff.report_loss(t + 3ms, t + 4ms, t + 7ms);
  EXPECT_EQ(backoff.try_return(t + 7ms), 48ms);
  backoff.report_loss(t, t, t + 1h);
  EXPECT_EQ(backoff.try_return(t + 1h), 1s);
}

/// A process with a team of 16, whose use of the machine is made up.
struct OpenMPHandover : testing::Test {
  static inline openmp::Usage usage;
  openmp::Handover handover{[] { return usage; }};
  openmp::Clock::time_point now{1h};

  /// Whether it is active within 100 ms, given these cores, and preemptions in each millisecond.
  bool begins_with(int cores, int preemptions) {
    for (int step = 0; step < 100 && !handover.is_active(); ++step) {
      usage.cpu += cores * 1ms;
      usage.preemptions += preemptions;
      handover.after_team(16, now += 1ms);
    }
    return handover.is_active();
  }
};

TEST_F(OpenMPHandover, BeginsOnlyWhereOwnThreadsCompeteAndNeverInAForkedChild) {
  EXPECT_FALSE(begins_with(16, 1));
  EXPECT_FALSE(begins_with(8, 100));
  EXPECT_TRUE(holds_in_child([&] { return !begins_with(15, 100); }));
  EXPECT_TRUE(begins_with(15, 100));
}

TEST_F(OpenMPHandover, EndsAtAStallOnceTheThreadsHaveSettled) {
  ASSERT_TRUE(begins_with(15, 100));
  handover.after_region(8ms, now += 8ms);
  for (int region = 0; region < 10'000; ++region) handover.after_region(5us, now += 100us);
  EXPECT_TRUE(handover.is_active());
  handover.after_region(4ms, now += 4ms);
  EXPECT_FALSE(handover.is_active());
}

}  // namespace
}  // namespace test

#endif
