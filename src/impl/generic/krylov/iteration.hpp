// The host's loop for one cycle of a method: it queues batches of steps, and polls the device
// between them. The sizes of the batches change no result.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <weft/impl/generic/krylov/company.hpp>
#include <weft/impl/generic/krylov/cycle.hpp>
#include <weft/impl/generic/krylov/launcher.hpp>
#include <weft/krylov/detail/system.hpp>
#include <weft/space/detail/await.hpp>

namespace weft::detail {

/// Chooses how many steps to queue on a device before the next poll. A poll drains the queue, which
/// favours long batches, but the steps that follow convergence are wasted.
class BatchSizer {
 public:
  [[nodiscard]] std::int64_t steps(std::int64_t done) const {
    constexpr double poll_seconds = 20e-6;
    const auto taken = static_cast<double>(done + 2);
    // `balanced` evens out those two costs if the solve is half over. `safe` should end well before
    // the solve does.
    const double balanced = std::sqrt(4 * taken * poll_seconds / step_seconds_);
    const double safe = std::min(steps_left_ / 2, 2 * taken);
    return static_cast<std::int64_t>(std::clamp(std::max(balanced, safe) + 0.5, 1.0, 64.0));
  }

  void start() { started_ = Clock::now(); }

  /// Ends the timing of a batch that left the squared residual at `excess` times its goal. The rate
  /// of convergence predicts how many steps are left.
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
  double distance_ = 0;  // log(excess)
  double rate_ = 0;      // the fall of that in one step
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

/// Runs the cycles of a `Method`, by a persistent kernel, a CUDA graph or a launch for each pass.
template <class Method, class T, class Space>
class Iteration {
  using R = RealOf<T>;
  using Scalars = typename Method::Scalars;
  using Run = Launcher<T, Space, Scalars>;

 public:
  Iteration(const Method& method, const Run& launcher, std::int64_t cycle_length,
            Workspace<Space>& workspace)
      : method_(method), launcher_(launcher), cycle_length_(cycle_length), workspace_(workspace) {}

  /// Runs one cycle. The method's first vector must hold the residual, divided by the goal's unit.
  CycleOutcome run(const CycleRequest<R>& request) {
    const CycleGoal<R>& goal = request.goal;
    CycleOutcome outcome = reset(request);
    method_.begin_cycle(launcher_);
    batch_sizer_.restart(double{goal.norm} * goal.norm / goal.squared_tolerance);
    while (!outcome.stop && !request.history.is_cancelled()) {
      const std::int64_t done = outcome.iterations;
      std::int64_t most = min(goal.max_iterations - done, request.history.max_batch());
      if (cycle_length_ == 0) most = min(most, stall_interval() - done % stall_interval());
      poll(done, most, [&](const Block& seen) { absorb(seen, request, outcome); });
    }
    method_.end_cycle(launcher_, outcome.iterations);
    return outcome;
  }

  /// The same, a step at a time in that company.
  CycleOutcome march(const CycleRequest<R>& request, Company& company) {
    March cycle(*this, request);
    company.join(cycle);
    method_.end_cycle(launcher_, cycle.outcome.iterations);
    return cycle.outcome;
  }

  [[nodiscard]] const System<T, Space>& system() const { return launcher_.system; }

 private:
  using Block = ControlBlock<T, Scalars>;

  struct March final : Marcher {
    March(Iteration& of, const CycleRequest<R>& wanted)
        : owner(of), request(wanted), outcome(of.reset(wanted)) {}

    std::optional<OperatorCall> advance() override {
      PartOfStep<T, Space, Scalars> part{owner.launcher_, calls++};
      has_begun ? owner.method_.step(part, outcome.iterations) : owner.method_.begin_cycle(part);
      return part.call;
    }

    bool end_step() override {
      calls = 0;
      has_begun = true;
      if constexpr (Backend<Space>::is_synchronous) {
        owner.absorb(*owner.launcher_.control, request, outcome);
      } else {
        owner.absorb(owner.fetch_control(), request, outcome);
      }
      return !outcome.stop && !request.history.is_cancelled();
    }

    Iteration& owner;
    const CycleRequest<R>& request;
    CycleOutcome outcome;
    int calls = 0;  // that this step has made
    bool has_begun = false;
  };

  CycleOutcome reset(const CycleRequest<R>& request) {
    launcher_.once(Reset<Scalars>{{{request.goal, launcher_.control->estimates}}});
    return CycleOutcome(request.goal.norm * request.to_relative);
  }

  /// Stalls are checked at fixed iterations, so that the batches change no result.
  [[nodiscard]] std::int64_t stall_interval() const {
    return launcher_.system.rows() <= short_length ? 32 : kept_estimates;
  }

  /// Takes in the steps that have run since the last poll.
  void absorb(const Block& seen, const CycleRequest<R>& request, CycleOutcome& outcome) {
    const Progress<R>& progress = seen.scalars.progress;
    const std::int64_t done = outcome.iterations;
    if (progress.declined) is_persistent_ = false;
    if (progress.stopped) outcome.stop = progress.status;
    for (std::int64_t k = done; k < progress.iterations; ++k, ++taken_) {
      outcome.add(std::sqrt(double{seen.estimates[k % kept_estimates]}) * request.to_relative);
      request.history.add(outcome.last);
    }
    if (cycle_length_ == 0 && !outcome.stop && outcome.iterations > done &&
        outcome.iterations % stall_interval() == 0 && outcome.stalled() >= stall_interval()) {
      outcome.stop = request.on_stall(outcome);
    }
  }

  [[nodiscard]] Block fetch_control() const {
    return await<Block>(launcher_.space, [&](void* copy) {
      copy_words(launcher_.op, launcher_.space, launcher_.control, copy, sizeof(Block));
    });
  }

  // With fewer steps, loading the matrix into the persistent kernel costs more than their launches.
  static constexpr std::int64_t least_persistent_steps = 4;
  // A CUDA graph holds this many steps, or one cycle. Capturing it pays off after a few
  // dozen steps.
  static constexpr std::int64_t captured_steps = 8;
  static constexpr std::int64_t steps_before_capture = 32;
  // With more rows, kernels are long enough to hide their launches, so no graph is captured.
  static constexpr std::int64_t most_captured_rows = 1 << 19;

  /// Over MPI, the host checks for convergence after every iteration. That holds on every space,
  /// since all ranks must make the same calls.
  [[nodiscard]] bool is_distributed() const { return launcher_.system.ranks != nullptr; }

  /// Takes up to `most` steps after the first `done`, and calls `see` with the control block.
  template <class See>
  void poll(std::int64_t done, [[maybe_unused]] std::int64_t most, const See& see) {
    if constexpr (Backend<Space>::is_synchronous) {
      if (is_distributed() || !launcher_.control->scalars.progress.stopped)
        method_.step(launcher_, done);
      see(*launcher_.control);
    } else {
      batch_sizer_.start();
      const std::int64_t steps = advance(done, most);
      const Block seen = fetch_control();
      if (const Progress<R>& now = seen.scalars.progress; steps > 0 && !now.stopped) {
        const R last = seen.estimates[(now.iterations - 1) % kept_estimates];
        batch_sizer_.stop(steps, double{last} / now.goal.squared_tolerance);
      }
      see(seen);
    }
  }

  /// Queues up to `most` steps. Returns how many, or 0 if a persistent kernel runs them.
  std::int64_t advance(std::int64_t done, std::int64_t most) {
    if (is_distributed()) {
      method_.step(launcher_, done);
      return 1;
    }
    if (is_persistent_ && most >= least_persistent_steps) {
      is_persistent_ = KrylovKernels<Space>::iterate(method_, launcher_, most);
      if (is_persistent_) return 0;
    }

    const std::int64_t steps = min(batch_sizer_.steps(taken_), most);
    const std::int64_t length = cycle_length_ > 0 ? cycle_length_ : captured_steps;
    std::int64_t queued = 0;
    if (length <= most && (cycle_length_ == 0 || done == 0) && has_graph(length)) {
      const std::int64_t wanted = cycle_length_ > 0 ? length : max(steps, length);
      for (; queued + length <= wanted; queued += length) {
        replays_ = KrylovKernels<Space>::replay(launcher_.space, *workspace_.graph);
        if (!replays_) break;
      }
      if (queued > 0) return queued;
    }
    for (; queued < steps; ++queued) method_.step(launcher_, done + queued);
    return queued;
  }

  /// Whether a graph of `length` steps is ready. It captures one once the solve has run
  /// long enough.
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
  std::int64_t cycle_length_;
  Workspace<Space>& workspace_;
  BatchSizer batch_sizer_;
  std::int64_t taken_ = 0;  // steps, in all cycles
  bool is_persistent_ = true;
  bool captured_ = false;
  bool replays_ = launcher_.system.x.size() <= most_captured_rows &&
                  launcher_.system.A.replayable &&
                  (launcher_.system.M == nullptr || launcher_.system.M->replayable);
};

}  // namespace weft::detail
