// Solves of one matrix that march through their first cycles together, so that a product or a
// preconditioner serves all of them at once. Each keeps its own scalars, passes and driver, and so
// its own bits.
//
// A solve that reaches its first cycle joins the company, which then starts the next solve from
// inside that call. Once all wait there, the innermost call runs every cycle. The solves then
// return one by one, and finish alone.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <weft/detail/function_ref.hpp>
#include <weft/impl/generic/krylov/launcher.hpp>

namespace weft::detail {

/// out = A in, or M^-1 in
struct OperatorCall {
  bool is_M;
  const void* in;
  void* out;
};

/// A cycle that stops at each call of an operator. Its first step is `begin_cycle`.
struct Marcher {
  virtual ~Marcher() = default;
  /// Queues the passes up to the step's next call, or else to its end.
  virtual std::optional<OperatorCall> advance() = 0;
  /// Polls, and returns whether the cycle goes on.
  virtual bool end_step() = 0;
};

class Company {
 public:
  /// `solve(k)` runs solve k, which may join. `serve` makes some calls of one operator.
  Company(std::int64_t count, FunctionRef<void(std::int64_t)> solve,
          FunctionRef<void(std::span<const OperatorCall>)> serve)
      : count_(count), solve_(solve), serve_(serve) {}

  /// Runs the solves that haven't started, and the cycles that have joined.
  void run() {
    while (started_ < count_) solve_(started_++);
    for (std::vector<Marcher*> live = std::exchange(joined_, {}); !live.empty();) {
      std::vector<OperatorCall> calls;
      for (Marcher* marcher : live) {
        if (const auto call = marcher->advance()) calls.push_back(*call);
      }
      calls.empty() ? void(std::erase_if(live, [](Marcher* m) { return !m->end_step(); }))
                    : serve_(calls);
    }
  }

  /// Returns when that cycle has ended. All must be of one method, without restarts.
  void join(Marcher& marcher) {
    joined_.push_back(&marcher);
    run();
  }

 private:
  std::int64_t count_;
  FunctionRef<void(std::int64_t)> solve_;
  FunctionRef<void(std::span<const OperatorCall>)> serve_;
  std::int64_t started_ = 0;
  std::vector<Marcher*> joined_;
};

/// A `Run` that does only the part of a step between two calls of an operator, and notes the later
/// call. A step has no state on the host, so it can be walked once for each part.
template <class T, class Space, class Scalars>
struct PartOfStep {
  static constexpr bool calls_preconditioners = true;

  const Launcher<T, Space, Scalars>& launcher;
  int calls_before;  // that are still to be passed
  std::optional<OperatorCall> call = {};

  void precondition(const T* r, T* z) { pass({true, r, z}); }
  template <Pass P>
  void multiply(const T* x, T* y, const P& then) {
    pass({false, x, y});
    update(then);
  }

  void zero(T* vector) const {
    if (calls_before == 0) launcher.zero(vector);
  }
  void copy(const T* from, T* to) const {
    if (calls_before == 0) launcher.copy(from, to);
  }
  template <Pass P>
  void update(const P& body) const {
    if (calls_before == 0) launcher.update(body);
  }

 private:
  void pass(const OperatorCall& next) {
    if (calls_before-- == 0) call = next;
  }
};

}  // namespace weft::detail
