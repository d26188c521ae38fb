#pragma once

#include <cstdint>

namespace weft::detail {

inline constexpr int cache_line = 64;

/// Asks the cache for `items[i]`, which needn't exist.
template <class T>
[[gnu::always_inline]] inline void prefetch(const T* items, std::int64_t i) {
  const auto address =
      reinterpret_cast<std::uintptr_t>(items) + static_cast<std::uintptr_t>(i) * sizeof(T);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its array
  __builtin_prefetch(reinterpret_cast<void*>(address));
}

}  // namespace weft::detail
