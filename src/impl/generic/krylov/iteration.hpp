// The host's part in one start of a method: it queues batches of steps, and looks between them.
// How it cuts the batches changes no result.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <weft/space/detail/await.hpp>
#include <weft/krylov/detail/system.hpp>
#include <weft/impl/generic/krylov/launcher.hpp>
#include <weft/impl/generic/krylov/cycle.hpp>

namespace weft::detail {

/// Sizes the batches on a device. A look drains its queue, and the steps after the stop are wasted.
class Pace {
 public:
  [[nodiscard]] std::int64_t steps(std::int64_t done) const {
    constexpr double look_seconds = 20e-6;
    const auto taken = static_cast<double>(done + 2);
    // The first balances the two costs if the solve is half over. The second is safe from the stop.
    const double balanced = std::sqrt(4 * taken * look_seconds / step_seconds_);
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
  using Run = Queue<T, Space, Scalars>;

 public:
  Iteration(const Method& method, const Run& queue, std::int64_t cycle, Workspace<Space>& workspace)
      : method_(method), queue_(queue), cycle_(cycle), workspace_(workspace) {}

  /// Improves x, given the scaled residual.
  Course run(const Start<R>& start) {
    const Goal<R>& goal = start.goal;
    queue_.once(Reset<Scalars>{{{goal, queue_.control->estimates}}});
    method_.start(queue_);
    pace_.restart(double{goal.norm} * goal.norm / goal.squared_tolerance);
    // Stalls are looked for at fixed iterations, so that the batches change no result.
    const std::int64_t interval = queue_.system.rows() <= short_length ? 32 : kept_estimates;
    Course course(goal.norm * start.to_relative);
    while (!course.stop && !start.history.is_cancelled()) {
      const std::int64_t done = course.iterations;
      std::int64_t most = min(goal.max_iterations - done, start.history.leeway());
      if (cycle_ == 0) most = min(most, interval - done % interval);
      look(done, most, [&](const Control<T, Scalars>& seen) {
        const Progress<R>& progress = seen.scalars.progress;
        if (progress.declined) in_one_kernel_ = false;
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
    method_.finish(queue_, course.iterations);
    return course;
  }

 private:
  // With fewer steps, loading the matrix into a kernel costs more than their launches.
  static constexpr std::int64_t least_in_one_kernel = 4;
  // A graph holds this many steps, or a cycle. Making it is repaid by a few dozen.
  static constexpr std::int64_t recorded_steps = 8;
  static constexpr std::int64_t steps_before_recording = 32;
  // Beyond this, kernels are long enough to hide their launches.
  static constexpr std::int64_t most_recorded_rows = 1 << 19;

  /// Ranks take one step to a look whatever their spaces, since they must make the same calls.
  [[nodiscard]] bool is_shared() const { return queue_.system.ranks != nullptr; }

  /// Takes up to `most` steps after the first `done`, and calls `see` with the control block.
  template <class See>
  void look(std::int64_t done, [[maybe_unused]] std::int64_t most, const See& see) {
    if constexpr (HostSpace<Space>) {
      if (is_shared() || !queue_.control->scalars.progress.stopped) method_.step(queue_, done);
      see(*queue_.control);
    } else {
      pace_.start();
      const std::int64_t steps = advance(done, most);
      const auto seen = await<Control<T, Scalars>>(queue_.space, [&](void* copy) {
        copy_words(queue_.op, queue_.space, queue_.control, copy, sizeof(*queue_.control));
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
      method_.step(queue_, done);
      return 1;
    }
    if (in_one_kernel_ && most >= least_in_one_kernel) {
      in_one_kernel_ = Shortcuts<Space>::iterate(method_, queue_, most);
      if (in_one_kernel_) return 0;
    }

    const std::int64_t steps = min(pace_.steps(taken_), most);
    const std::int64_t length = cycle_ > 0 ? cycle_ : recorded_steps;
    std::int64_t queued = 0;
    if (length <= most && (cycle_ == 0 || done == 0) && has_recording(length)) {
      const std::int64_t wanted = cycle_ > 0 ? length : max(steps, length);
      for (; queued + length <= wanted; queued += length) {
        replays_ = Shortcuts<Space>::replay(queue_.space, *workspace_.recording);
        if (!replays_) break;
      }
      if (queued > 0) return queued;
    }
    for (; queued < steps; ++queued) method_.step(queue_, done + queued);
    return queued;
  }

  bool has_recording(std::int64_t length) {
    if (!replays_ || recorded_) return replays_;
    if (taken_ < steps_before_recording) return false;
    recorded_ = true;
    replays_ = Shortcuts<Space>::record(queue_.space, workspace_.recording, [&](Space recorder) {
      const Run run{queue_.op, recorder, queue_.system, queue_.control};
      for (std::int64_t k = 0; k < length; ++k) method_.step(run, k);
    });
    return replays_;
  }

  Method method_;
  Run queue_;
  std::int64_t cycle_;
  Workspace<Space>& workspace_;
  Pace pace_;
  std::int64_t taken_ = 0;  // in all starts
  bool in_one_kernel_ = true;
  bool recorded_ = false;
  bool replays_ = queue_.system.x.size() <= most_recorded_rows && queue_.system.A.replayable &&
                  (queue_.system.M == nullptr || queue_.system.M->replayable);
};

}  // namespace weft::detail
