#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace example {

/// Grey images of one size, one after another and each row by row.
struct Images {
  std::int64_t count;
  std::int64_t height;
  std::int64_t width;
  std::vector<std::uint8_t> pixels;
};

/// Reads an IDX file of unsigned bytes with three axes, as MNIST's are, plain or gzip.
/// Throws weft::FileError, which names the fault, for anything else.
[[nodiscard]] Images read_idx(const std::string& path);

}  // namespace example
