#pragma once

#include <cstdint>

#include <weft/macros.hpp>

namespace weft::detail {

/// A 64-bit hash. Its high bits look random, and depend on every bit of `place` and of `value`.
WEFT_HOST_DEVICE inline std::uint64_t hash(std::int64_t place, std::int64_t value = 0) {
  const std::uint64_t word =
      static_cast<std::uint64_t>(place) * 0x9e3779b97f4a7c15 + static_cast<std::uint64_t>(value);
  return (word ^ word >> 32) * 0xd6e8feb86659fd93;
}

}  // namespace weft::detail
