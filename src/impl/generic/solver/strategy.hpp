// Follows a plan, for a system of any type on any space. Each attempt goes on from the best x of
// those before it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <weft/impl/generic/solver/plan.hpp>
#include <weft/precond/registry.hpp>

namespace weft::detail {

/// The set-up, on the space.
struct Workshop {
  virtual ~Workshop() = default;
  /// Makes that preconditioner, unless it has it. Returns how many null vectors it has found.
  virtual std::int64_t build(const std::string& precond, const PreconditionerOptions& options) = 0;
  virtual void release_all_but(std::string_view precond) = 0;
  /// The direct solver's analysis, which `build` then uses. Nothing if it has no direct solver.
  virtual std::optional<FactorCost> analyse(const DirectOptions& options) = 0;
};

/// A right-hand side and its x.
struct Column {
  virtual ~Column() = default;
  virtual SolveResult iterate(const Pairing& pairing, const SolveOptions& options) = 0;
  virtual void save_x() = 0;
  virtual void restore_x() = 0;
};

class Strategy {
 public:
  /// Throws as `plan_for` does. The options must outlive it.
  Strategy(const Problem& problem, const SolverOptions& options);
  /// Throws ArgumentError for an option that nothing in the plan would use.
  void refuse_idle_options() const { detail::refuse_idle_options(problem_, *options_, planned_); }

  /// Builds the first preconditioner that can be built. Throws if the options name it and it can't.
  void set_up(Workshop& workshop);

  /// With `is_alone`, no other solve of this call needs a preconditioner that has failed.
  [[nodiscard]] SolveResult solve(Workshop& workshop, Column& column, bool is_alone);

  /// How many solves, up to `most`, may run their first attempts together.
  [[nodiscard]] std::int64_t most_together(std::int64_t most) const;

  /// Ends a call. The next starts with the pairing that last converged.
  void remember(Workshop& workshop);

  /// Takes over what `before` has learnt, if its plan was the same.
  void inherit(const Strategy& before);

  [[nodiscard]] const Pairing& first() const { return plan_.pairings.front(); }

 private:
  class Run;

  [[nodiscard]] bool is_optional(const Pairing& pairing) const;
  [[nodiscard]] PreconditionerOptions options_for(const Pairing& pairing) const;
  /// Returns false if the preconditioner can't be built, and the solve can do without it. The first
  /// time, `reason` gets the cause.
  bool prepare(Workshop& workshop, const Pairing& pairing, std::string& reason);
  /// The time that a direct solve takes, or nothing if it can't be used.
  std::optional<double> direct_seconds(Workshop& workshop, std::string& reason);
  bool refuse(const std::string& precond, const std::string& cause, std::string& reason);

  Problem problem_;
  const SolverOptions* options_;
  Plan planned_;
  Plan plan_;                   // with the pairing that last converged in front
  std::optional<Plan> proven_;  // the same, for the next call
  std::vector<std::string> refused_;
  std::optional<FactorCost> factor_cost_;
  bool has_used_subdomains_ = false;  // even in an attempt that failed
};

}  // namespace weft::detail
