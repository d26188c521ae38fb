#pragma once

#include <cstdint>

namespace weft::detail {

inline constexpr int cache_line = 64;

/// The cache that a prefetch fills. The outer caches can have more lines in flight.
enum class Cache : std::uint8_t { outer = 1, inner = 3 };

/// Prefetches `items[i]`, which may lie past the end of the array.
template <Cache Level = Cache::inner, class T>
[[gnu::always_inline]] inline void prefetch(const T* items, std::int64_t i) {
  const auto address =
      reinterpret_cast<std::uintptr_t>(items) + static_cast<std::uintptr_t>(i) * sizeof(T);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its array
  __builtin_prefetch(reinterpret_cast<void*>(address), 0, static_cast<int>(Level));
}

}  // namespace weft::detail
