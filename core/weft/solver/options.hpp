// The options of `solve` and `Solver`, as a struct and as text. Messages quote an option as
// `name=value`, in the spelling of the text.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <weft/krylov/options.hpp>
#include <weft/precond/direct.hpp>

namespace weft {

/// What is left empty is chosen. What is named is never replaced. The members that `SolveOptions`
/// has too hold for each attempt.
struct SolverOptions {
  std::string solver = {};   ///< one of `method_names()`, or "lsmr"
  std::string precond = {};  ///< one of `preconditioner_names()`
  double rtol = default_rtol;
  double atol = 0;
  std::int64_t max_iterations = SolveOptions{}.max_iterations;
  std::int64_t restart = SolveOptions{}.restart;
  std::optional<std::int64_t> block_size = {};  ///< of `block-jacobi` or `amg`
  std::optional<std::int64_t> fill = {};        ///< of `ilu` and `ic`
  double shift = 0;                             ///< of the incomplete factors
  /// These two are `SchwarzOptions`, and count only for a distributed matrix.
  std::int64_t overlap = 1;
  std::optional<bool> restricted = {};
  bool reorder = false;
  std::string format = {};                     ///< in which A is multiplied
  std::optional<std::int64_t> max_slots = {};  ///< of a padded format
  /// False forbids the direct solver, whose bits depend on the machine.
  bool direct = true;
  std::int64_t max_direct_bytes = DirectOptions{}.max_bytes;
  /// An attempt that could be left out is, if it and A are predicted to take more than this.
  std::optional<std::int64_t> max_memory_bytes = {};

  // These have no text.
  NullSpace null_space = {};
  bool history = false;
  std::function<bool(std::int64_t iterations, double residual)> monitor = {};
  std::int64_t monitor_interval = 1;
  /// Is told of each attempt before it iterates, in words such as "cg with amg".
  std::function<void(const std::string& attempt)> on_attempt = {};
};

/// A row of the table of options.
struct SolverOptionText {
  std::string name;
  std::string values;  ///< N, R, or the choices with | between them
  std::string help;
};

[[nodiscard]] std::span<const SolverOptionText> solver_option_table();

/// Sets one option of the table. An underscore in the name counts as a hyphen. Throws
/// ArgumentError, which lists the right names or values.
void set_solver_option(SolverOptions& options, std::string_view name, std::string_view value);

/// From words such as "solver=gmres precond=amg rtol=1e-10". Throws as `set_solver_option` does.
[[nodiscard]] SolverOptions parse_solver_options(std::string_view text);

}  // namespace weft
