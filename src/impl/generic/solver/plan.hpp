// Which methods and preconditioners suit a matrix, and in what order to try them. All of it follows
// from the study and the options, and so is the same on every space.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <weft/solver/options.hpp>
#include <weft/solver/study.hpp>

namespace weft::detail {

struct Problem {
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t entries;
  std::int64_t value_bytes;
  bool is_complex;
  bool has_near_null_space;
  int ranks = 0;  // or 0 for a matrix that isn't distributed
  MatrixStudy study = {};
  bool is_singular = false;  // as the direct solver has found

  [[nodiscard]] bool is_single() const { return value_bytes == (is_complex ? 8 : 4); }
  [[nodiscard]] bool is_one_signed() const {
    return study.positive_rows == rows || study.negative_rows == rows;
  }
};

/// After a direct solve, GMRES needs a step or two.
inline constexpr std::int64_t direct_restart = 4;

struct Pairing {
  std::string solver;
  std::string precond;
  std::int64_t restart;

  /// Such as "gmres(1000) with ilu0".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool is_incomplete() const { return precond.starts_with('i'); }
  [[nodiscard]] bool is_direct() const { return precond == "direct"; }
  [[nodiscard]] bool has_multigrid() const { return precond == "amg" || precond == "field-split"; }
  [[nodiscard]] bool depends_on_partition() const {
    return is_incomplete() || precond == "sgs" || precond == "block-jacobi";
  }
  bool operator==(const Pairing&) const = default;
};

/// A solver or preconditioner that the options name is in every pairing.
struct Plan {
  std::vector<Pairing> pairings;
  std::string reason;          // for the first; empty if the options name both
  std::int64_t node_size = 0;  // the block size that `amg` takes from the study, or 0
};

void check_options(const SolverOptions& options);
/// Collective. `modes` counts the vectors of the near null space.
void require_same_options(const distributed::Ranges& ranks, const SolverOptions& options,
                          std::int64_t modes);
/// Those that go to each attempt.
[[nodiscard]] SolveOptions iteration_options(const SolverOptions& options);

/// Throws DimensionError for a matrix that isn't square, unless the solver is `lsmr`.
[[nodiscard]] Plan plan_for(const Problem& problem, const SolverOptions& options);

void refuse_idle_options(const Problem& problem, const SolverOptions& options, const Plan& plan);

/// Whether `next` may succeed where `failed` has ended in `result`.
[[nodiscard]] bool may_help(const SolverOptions& options, const Pairing& failed,
                            const SolveResult& result, const Pairing& next);

/// The cause of a failure, and what to try. It doesn't suggest the `refused` preconditioners.
[[nodiscard]] std::string advice(const Problem& problem, const SolverOptions& options,
                                 const SolveResult& failure,
                                 const std::vector<std::string>& refused);

}  // namespace weft::detail
