// Counts the program's allocations, and makes a chosen one fail.
#pragma once

#include <atomic>
#include <cstdint>

namespace test {

struct Allocator {
  std::atomic<std::int64_t> calls = 0;
  std::atomic<std::int64_t> live = 0;
  std::atomic<std::int64_t> failing = -1;  // the number of a call

  /// Counts a call. weft tries a device twice, so there a failure lasts for two.
  bool refuses(int lasting = 1) {
    const std::int64_t call = calls++;
    return failing >= 0 && call >= failing && call < failing + lasting;
  }
};

inline constinit Allocator host_allocator, device_allocator;

}  // namespace test
