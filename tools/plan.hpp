// Which solver and preconditioner suit a matrix, and what to try when they fail.
#pragma once

#include <string>
#include <vector>

#include "inputs.hpp"

namespace command {

struct Traits {
  std::string asymmetry;   ///< where an entry differs from its mirror by more than rounding, if any
  bool one_signed = true;  ///< the diagonal is all positive or all negative, as a definite one is
};

[[nodiscard]] Traits traits_of(const AnyMatrix& matrix);

/// Each list is in the order to try. The next solver follows a breakdown, and the next
/// preconditioner a bad pivot. What the request names is the only one in its list.
struct Plan {
  std::vector<std::string> solvers;
  std::vector<std::string> preconditioners;
  std::string reason;  ///< empty if the request named both
};

/// Throws ArgumentError for an option that nothing in the plan would use.
[[nodiscard]] Plan plan_for(const Request& request, const Traits& traits);

struct Attempt {
  std::string solver;
  std::string precond;
  weft::SolveResult result;
  std::vector<std::string> refused;  ///< the preconditioners that met a bad pivot
};

/// A residual this small means that the method worked until rounding took over.
inline bool is_at_floor(const weft::SolveResult& result) { return result.residual < 1e-6; }

[[nodiscard]] std::string advice(const Traits& traits, const Attempt& failed);

}  // namespace command
