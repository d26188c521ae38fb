#pragma once

#include <cstdint>

#include <weft/detail/checks.hpp>
#include <weft/macros.hpp>

namespace weft::detail {

/// 32-bit or 64-bit indices, told apart at run time so that one kernel serves both.
struct AnyIndices : Footprint {
  AnyIndices(const Footprint& indices = {}) : Footprint(indices) {}
  WEFT_HOST_DEVICE std::int64_t operator[](std::int64_t i) const {
    const void* at = static_cast<const char*>(data) + i * stride_bytes;
    return element_bytes == 4 ? *static_cast<const std::int32_t*>(at)
                              : *static_cast<const std::int64_t*>(at);
  }
};

/// Contiguous `AnyIndices` that can be written.
struct WritableIndices : AnyIndices {
  WEFT_HOST_DEVICE void set(std::int64_t i, std::int64_t index) const {
    void* first = const_cast<void*>(data);
    if (element_bytes == 4) {
      static_cast<std::int32_t*>(first)[i] = static_cast<std::int32_t>(index);
    } else {
      static_cast<std::int64_t*>(first)[i] = index;
    }
  }
};

/// Whether `offsets[i]` breaks the rule that offsets start at `first`, never fall, and end
/// at `last`.
WEFT_HOST_DEVICE inline bool is_bad_offset(const AnyIndices& offsets, std::int64_t i,
                                           std::int64_t first, std::int64_t last) {
  return (i == 0 ? offsets[i] != first : offsets[i] < offsets[i - 1]) ||
         (i + 1 == offsets.size && offsets[i] != last);
}

}  // namespace weft::detail
