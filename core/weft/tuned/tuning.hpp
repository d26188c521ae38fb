// The options of `tune`, and the description of its result.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <limits>
#include <string>

namespace weft {

struct TuneOptions {
  /// How many products will follow. `tune` skips set-up work that so many wouldn't repay.
  std::int64_t expected_products = std::numeric_limits<std::int64_t>::max();
  /// Also stores the transpose, tuned, and for complex values the adjoint.
  bool transpose = false;
};

struct TunedDescription {
  std::string layout = "csr";  ///< "csr", "sliced" or "stencil"
  std::string details;         ///< readable text: the compressions in use, and the launch shape
  std::int64_t bytes = 0;      ///< without the transposes
  double bytes_per_entry = 0;
  std::int64_t transpose_bytes = 0;
  double setup_seconds = 0;
};

/// The whole description in one line.
[[nodiscard]] std::string to_string(const TunedDescription& description);

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const TunedDescription& description) {
  return out << to_string(description);
}

}  // namespace weft
