// Text gives the options of a solve, in their ranges, or an error.
#include <weft/solver/options.hpp>

#include "input.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const auto options = weft::parse_solver_options({reinterpret_cast<const char*>(data), size});
    fuzz::require(options.rtol >= 0 && options.max_iterations >= 0 &&
                  options.fill.value_or(0) >= 0);
  } catch (const weft::ArgumentError&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
