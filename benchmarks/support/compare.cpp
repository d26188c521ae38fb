#include "support/compare.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <limits>
#include <map>
#include <stdexcept>
#include <thread>
#include <utility>

namespace bench {
namespace {

constexpr int usual_rounds = 11;
// Runs that take this long vary little.
constexpr double slow_seconds = 0.1;
constexpr int slow_rounds = 3;
// Long enough that the fence at a batch's end is lost in it.
constexpr double batch_seconds = 3e-3;

std::map<std::string, std::vector<std::pair<double, std::string>>> speedups;
bool failed = false;

double seconds_per_run(const Contest& contest, const std::function<void()>& run, int runs) {
  contest.fence();
  std::this_thread::sleep_for(contest.rest);
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < runs; ++i) run();
  contest.fence();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / runs;
}

std::vector<double> median_seconds(const Contest& contest) {
  std::vector<int> runs;
  double round_seconds = 0;
  for (const Contender& contender : contest.contenders) {
    if (contender.check) contender.check();
    const double first = seconds_per_run(contest, contender.run, 1);
    int count = 1;
    while (first < slow_seconds &&
           seconds_per_run(contest, contender.run, count) * count < batch_seconds)
      count *= 2;
    runs.push_back(count);
    round_seconds += first;
  }
  const int rounds = round_seconds < slow_seconds ? usual_rounds : slow_rounds;
  std::vector<std::vector<double>> samples(runs.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const Contender& contender = contest.contenders[i];
      double seconds = seconds_per_run(contest, contender.run, runs[i]);
      if (contender.lead_in) seconds -= seconds_per_run(contest, contender.lead_in, runs[i]);
      samples[i].push_back(seconds / static_cast<double>(contest.steps));
    }
  }
  std::vector<double> medians;
  for (auto& times : samples) {
    std::ranges::sort(times);
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
}

/// Returns the speed-up, or infinity if there is no peer.
double report(const Contest& contest, benchmark::State& state) {
  const std::vector<double> seconds = median_seconds(contest);
  const double bandwidth = contest.bytes / seconds[0];
  double speedup = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i < seconds.size(); ++i) {
    const Contender& other = contest.contenders[i];
    if (other.yardstick_bytes > 0) {
      state.counters["of_" + other.name] = bandwidth / (other.yardstick_bytes / seconds[i]);
    } else {
      state.counters[other.name] = seconds[i] * 1e6;
      if (other.is_peer) speedup = std::min(speedup, seconds[i] / seconds[0]);
    }
  }
  for (const auto& [name, figure] : contest.figures) state.counters[name] = figure;
  state.SetLabel(contest.label);
  state.SetIterationTime(seconds[0]);
  if (contest.bytes > 0) state.counters["GB/s"] = bandwidth / 1e9;
  if (std::isfinite(speedup)) state.counters["speedup"] = speedup;
  return speedup;
}

}  // namespace

void add_contest(const std::string& group, const std::string& name,
                 std::function<void(const Judge&)> stage) {
  const auto run = [group, name, stage = std::move(stage)](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        stage([&](const Contest& contest) {
          const double speedup = report(contest, state);
          if (std::isfinite(speedup)) speedups[group].emplace_back(speedup, name);
        });
      } catch (const std::exception& error) {
        failed = true;
        state.SkipWithError(error.what());
      }
    }
  };
  benchmark::RegisterBenchmark((group + "/" + name).c_str(), run)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

void print_summary() {
  for (const auto& [group, results] : speedups) {
    double logs = 0;
    for (const auto& result : results) logs += std::log(result.first);
    const auto& [worst, name] = *std::ranges::min_element(results);
    std::fprintf(stderr, "%-28s speed-up %.2f in the geometric mean of %zu; worst %.2f (%s)\n",
                 group.c_str(), std::exp(logs / static_cast<double>(results.size())),
                 results.size(), worst, name.c_str());
  }
}

bool any_failed() { return failed; }

void require_near(double actual, double expected, double tolerance) {
  if (!(std::abs(actual - expected) <= tolerance)) {
    throw std::runtime_error("wrong result: " + std::to_string(actual) + " where " +
                             std::to_string(expected) + " was expected");
  }
}

}  // namespace bench
