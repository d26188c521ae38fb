// The host's part in one start of a method: it queues batches of steps, and looks between them.
// How it cuts the batches changes no result.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <weft/impl/generic/krylov/cycle.hpp>
#include <weft/impl/generic/krylov/launcher.hpp>
#include <weft/krylov/detail/system.hpp>
#include <weft/space/detail/await.hpp>

namespace weft::detail {

/// Sizes the batches on a device. A look drains its queue, and the steps after the stop are wasted.
class Pace {
 public:
  [[nodiscard]] std::int64_t steps(std::int64_t done) const {
    constexpr double poll_seconds = 20e-6;
    const auto taken = static_cast<double>(done + 2);
    // The first balances the two costs if the solve is half over. The second is safe from the stop.
    const double balanced = std::sqrt(4 * taken * poll_seconds / step_seconds_);
    const double safe = std::min(steps_left_ / 2, 2 * taken);
    return static_cast<std::int64_t>(std::clamp(std::max(balanced, safe) + 0.5, 1.0, 64.0));
  }

  void start() { started_ = Clock::now(); }

  /// After a batch that left the residual `excess` times its goal. Its rate predicts the rest.
  void stop(std::int64_t steps, double excess) {
    const std::chrono::duration<double> took = Clock::now() - started_;
    step_seconds_ = took.count() / static_cast<double>(steps) + 1e-9;
    const double distance = std::log(excess);
    rate_ = std::max((distance_ - distance) / static_cast<double>(steps), rate_ / 2);
    distance_ = distance;
    steps_left_ = rate_ > 0 && distance > 0 ? distance / rate_ : 0;
  }

  void restart(double excess) { distance_ = std::log(excess); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point started_;
  double step_seconds_ = 50e-6;
  double distance_ = 0;
  double rate_ = 0;
  double steps_left_ = 0;
};

template <class Space>
void copy_words(const char* op, Space space, const void* from, void* to, std::size_t bytes) {
  using Word = std::uint64_t;
  Backend<Space>::template map<Word>(op, space, static_cast<std::int64_t>(bytes / sizeof(Word)),
                                     ReadFrom{static_cast<const Word*>(from)},
                                     WriteTo{static_cast<Word*>(to)});
}

template <class Scalars>
struct Reset {
  Scalars first;
  WEFT_HOST_DEVICE void operator()(Scalars& scalars) const { scalars = first; }
};

template <class Method, class T, class Space>
class Iteration {
  using R = RealOf<T>;
  using Scalars = typename Method::Scalars;
  using Run = Launcher<T, Space, Scalars>;

 public:
  Iteration(const Method& method, const Run& queue, std::int64_t cycle, Workspace<Space>& workspace)
      : method_(method), launcher_(queue), cycle_(cycle), workspace_(workspace) {}

  /// Improves x, given the scaled residual.
  Course run(const Start<R>& start) {
    const Goal<R>& goal = start.goal;
    launcher_.once(Reset<Scalars>{{{goal, launcher_.control->estimates}}});
    method_.start(launcher_);
    pace_.restart(double{goal.norm} * goal.norm / goal.squared_tolerance);
    // Stalls are looked for at fixed iterations, so that the batches change no result.
    const std::int64_t interval = launcher_.system.rows() <= short_length ? 32 : kept_estimates;
    Course course(goal.norm * start.to_relative);
    while (!course.stop && !start.history.is_cancelled()) {
      const std::int64_t done = course.iterations;
      std::int64_t most = min(goal.max_iterations - done, start.history.leeway());
      if (cycle_ == 0) most = min(most, interval - done % interval);
      poll(done, most, [&](const Control<T, Scalars>& seen) {
        const Progress<R>& progress = seen.scalars.progress;
        if (progress.declined) is_persistent_ = false;
        if (progress.stopped) course.stop = progress.status;
        for (std::int64_t k = done; k < progress.iterations; ++k, ++taken_) {
          course.add(std::sqrt(double{seen.estimates[k % kept_estimates]}) * start.to_relative);
          start.history.add(course.last);
        }
      });
      if (cycle_ == 0 && !course.stop && course.iterations > done &&
          course.iterations % interval == 0 && course.stalled() >= interval) {
        course.stop = start.on_stall(course);
      }
    }
    method_.finish(launcher_, course.iterations);
    return course;
  }

 private:
  // With fewer steps, loading the matrix into a kernel costs more than their launches.
  static constexpr std::int64_t least_persistent_steps = 4;
  // A graph holds this many steps, or a cycle. Making it is repaid by a few dozen.
  static constexpr std::int64_t captured_steps = 8;
  static constexpr std::int64_t steps_before_capture = 32;
  // Beyond this, kernels are long enough to hide their launches.
  static constexpr std::int64_t most_captured_rows = 1 << 19;

  /// Ranks take one step to a look whatever their spaces, since they must make the same calls.
  [[nodiscard]] bool is_shared() const { return launcher_.system.ranks != nullptr; }

  /// Takes up to `most` steps after the first `done`, and calls `see` with the control block.
  template <class See>
  void poll(std::int64_t done, [[maybe_unused]] std::int64_t most, const See& see) {
    if constexpr (Backend<Space>::is_synchronous) {
      if (is_shared() || !launcher_.control->scalars.progress.stopped)
        method_.step(launcher_, done);
      see(*launcher_.control);
    } else {
      pace_.start();
      const std::int64_t steps = advance(done, most);
      const auto seen = await<Control<T, Scalars>>(launcher_.space, [&](void* copy) {
        copy_words(launcher_.op, launcher_.space, launcher_.control, copy,
                   sizeof(*launcher_.control));
      });
      if (const Progress<R>& now = seen.scalars.progress; steps > 0 && !now.stopped) {
        const R last = seen.estimates[(now.iterations - 1) % kept_estimates];
        pace_.stop(steps, double{last} / now.goal.squared_tolerance);
      }
      see(seen);
    }
  }

  /// Queues steps, and returns how many had launches of their own.
  std::int64_t advance(std::int64_t done, std::int64_t most) {
    if (is_shared()) {
      method_.step(launcher_, done);
      return 1;
    }
    if (is_persistent_ && most >= least_persistent_steps) {
      is_persistent_ = KrylovKernels<Space>::iterate(method_, launcher_, most);
      if (is_persistent_) return 0;
    }

    const std::int64_t steps = min(pace_.steps(taken_), most);
    const std::int64_t length = cycle_ > 0 ? cycle_ : captured_steps;
    std::int64_t queued = 0;
    if (length <= most && (cycle_ == 0 || done == 0) && has_graph(length)) {
      const std::int64_t wanted = cycle_ > 0 ? length : max(steps, length);
      for (; queued + length <= wanted; queued += length) {
        replays_ = KrylovKernels<Space>::replay(launcher_.space, *workspace_.graph);
        if (!replays_) break;
      }
      if (queued > 0) return queued;
    }
    for (; queued < steps; ++queued) method_.step(launcher_, done + queued);
    return queued;
  }

  bool has_graph(std::int64_t length) {
    if (!replays_ || captured_) return replays_;
    if (taken_ < steps_before_capture) return false;
    captured_ = true;
    replays_ =
        KrylovKernels<Space>::capture(launcher_.space, workspace_.graph, [&](Space capturing) {
          const Run run{launcher_.op, capturing, launcher_.system, launcher_.control};
          for (std::int64_t k = 0; k < length; ++k) method_.step(run, k);
        });
    return replays_;
  }

  Method method_;
  Run launcher_;
  std::int64_t cycle_;
  Workspace<Space>& workspace_;
  Pace pace_;
  std::int64_t taken_ = 0;  // in all starts
  bool is_persistent_ = true;
  bool captured_ = false;
  bool replays_ = launcher_.system.x.size() <= most_captured_rows &&
                  launcher_.system.A.replayable &&
                  (launcher_.system.M == nullptr || launcher_.system.M->replayable);
};

}  // namespace weft::detail
