// Which solver and preconditioner suit a matrix, and what to try when they fail.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "inputs.hpp"

namespace command {

/// The properties of a matrix that decide the plan.
struct Traits {
  std::string asymmetry;   ///< where an entry differs from its mirror by more than rounding, if any
  bool one_signed = true;  ///< the diagonal is all positive or all negative, as a definite one is
  bool has_diagonal = true;  ///< with no zero on it
  bool has_hubs = false;  ///< so many linked long rows that incomplete factors would take minutes
  /// It is large, most of its couplings oppose the diagonal, and its rows nearly sum to zero.
  /// Jacobi then needs hundreds of iterations, and multigrid a dozen.
  bool is_like_diffusion = false;
  bool is_complex = false;
};

[[nodiscard]] Traits traits_of(const AnyMatrix& matrix);

struct Choice {
  std::string solver;
  std::string precond;
  std::int64_t restart;

  [[nodiscard]] std::string name() const;
  bool operator==(const Choice&) const = default;
};

/// The choices in the order to try. A solver or preconditioner that the request names is in all.
struct Plan {
  std::vector<Choice> choices;
  std::string reason;  ///< for the first; empty if the request named both
};

/// Throws ArgumentError for an option that nothing in the plan would use.
[[nodiscard]] Plan plan_for(const Request& request, const Traits& traits, std::int64_t rows);

struct Attempt {
  Choice choice;
  weft::SolveResult result;
};

/// Whether a choice may succeed where that attempt failed.
[[nodiscard]] bool may_help(const Request& request, const Attempt& failed, const Choice& next);

/// The cause of a failure, and what to try. It suggests none of the `refused` preconditioners,
/// which met a bad pivot.
[[nodiscard]] std::string advice(const Request& request, const Traits& traits,
                                 const Attempt& failed, const std::vector<std::string>& refused);

}  // namespace command
