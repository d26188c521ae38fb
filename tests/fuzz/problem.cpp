// The name of a generated problem gives a matrix of the size that it states, or an error.
#include "input.hpp"
#include "problems.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    if (const auto problem = problems::Problem::parse({reinterpret_cast<const char*>(data), size}))
      fuzz::require(problem->generate(1 << 16).entries() == problem->entries());
  } catch (const weft::ArgumentError&) {  // NOLINT(bugprone-empty-catch)
  } catch (const weft::LimitError&) {     // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
