// The options of `Multigrid`, and the description of its hierarchy.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace weft {

/// The precision in which a multigrid cycle stores its levels and runs.
enum class CyclePrecision : std::uint8_t {
  automatic,  ///< Single, unless A is so ill-conditioned that this would cost iterations.
  single,
  full,  ///< That of A.
};

struct MultigridOptions {
  /// The unknowns of a node, which are consecutive. By default it is 1, or what the layout of the
  /// near null space shows, as that of `rigid_body_modes` does.
  std::optional<std::int64_t> block_size = {};
  /// A link is strong from this share of its row's strongest on. The finest level of a system takes
  /// half of it, and coarse levels 0.1 more. A higher one gives smaller aggregates, fewer
  /// iterations and more memory.
  double strength_threshold = 0.3;
  /// The Jacobi steps, from 1 to 4, before and after the coarse correction.
  std::int64_t sweeps = 2;
  /// False gives plain aggregation, whose set-up is cheaper and whose cycle is much weaker.
  bool smooth_prolongator = true;
  /// A level of at most this many rows, up to 4096, is solved by its dense inverse.
  std::int64_t coarsest_rows = 128;
  /// If the last level is still larger than `coarsest_rows`, it is only smoothed.
  std::int64_t max_levels = 32;
  CyclePrecision precision = CyclePrecision::automatic;
};

struct MultigridDescription {
  struct Level {
    std::int64_t rows;
    std::int64_t entries;
    std::int64_t prolongator_entries;  ///< from the next level
    std::int64_t bytes;
  };

  std::vector<Level> levels = {};  ///< the finest first
  std::int64_t block_size = 1;
  double operator_complexity = 1;  ///< the entries of all levels over those of the finest
  std::int64_t bytes = 0;          ///< all that a cycle reads and writes
  std::int64_t plan_bytes = 0;     ///< what is kept besides, for `update_values`
  double setup_seconds = 0;        ///< of the constructor, or of the last `update_values`
  double condition = 1;            ///< a rough estimate for A with its rows equilibrated
  bool is_single = true;           ///< whether the cycle runs in single precision
  bool is_hermitian = true;        ///< whether A was taken as such, as `cg` needs
};

/// A table of the levels, and two lines of totals.
[[nodiscard]] std::string to_string(const MultigridDescription& description);

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const MultigridDescription& description) {
  return out << to_string(description);
}

}  // namespace weft
