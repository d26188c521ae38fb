// An IDX file gives as many pixels as it states, or an error.
#include <weft/error.hpp>

#include "farthest_images/idx.hpp"
#include "input.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const example::Images images = example::read_idx(fuzz::as_file(data, size));
    fuzz::require(std::ssize(images.pixels) == images.count * images.height * images.width);
  } catch (const weft::FileError&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
