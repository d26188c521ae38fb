// Times weft beside its peers: in one process, on the same data, interleaved, and by medians.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace bench {

struct Contender {
  std::string name;
  std::function<void()> run;  // queues the work once
  /// Throws if the result of one `run` is wrong. Nothing is timed before it passes.
  std::function<void()> check = {};
  /// A yardstick, such as a copy, is reported but is no peer. It counts by its bytes.
  double yardstick_bytes = 0;
  bool is_peer = true;                 // or else it is timed, but left out of the speed-up
  std::function<void()> lead_in = {};  // a part of `run` whose time is taken off
};

/// One comparison, with its data alive. Its first contender is weft.
struct Contest {
  std::function<void()> fence;
  double bytes;  // that the work must move
  std::vector<Contender> contenders;
  /// A pause before each batch, for peers with threads of their own. Idle threads spin for a while,
  /// and would take cores from the next contender.
  std::chrono::milliseconds rest{0};
  std::map<std::string, double> figures = {};  // reported as they are
  std::string label = {};
  std::int64_t steps = 1;  // that a run takes; the times are for one
};

using Judge = std::function<void(const Contest&)>;

/// Registers the benchmark `group/name`. `stage` makes the data, and hands a contest to the judge.
/// The time is weft's. The counters are each other contender's time in microseconds, weft's
/// `speedup` over the fastest peer, and its bandwidth in GB/s and as a share of each yardstick's.
void add_contest(const std::string& group, const std::string& name,
                 std::function<void(const Judge&)> stage);

/// Prints each group's geometric mean and worst speed-up.
void print_summary();

/// Whether any contest threw.
bool any_failed();

/// Throws unless `actual` is within `tolerance` of `expected`.
void require_near(double actual, double expected, double tolerance);

/// Runs a function that registers contests, when the program starts.
struct Registration {
  explicit Registration(void (*add)()) { add(); }
};

}  // namespace bench
