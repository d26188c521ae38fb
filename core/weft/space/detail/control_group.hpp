// What a container or a batch job grants this process: the least limit on its control groups and
// their ancestors, or with none the largest integer. `root` is where /proc and /sys are.
#pragma once

#include <cstdint>

namespace weft::detail {

/// In bytes.
[[nodiscard]] std::int64_t memory_quota(const char* root = "");

/// In cores' worth of CPU time, rounded up.
[[nodiscard]] int cpu_quota(const char* root = "") noexcept;

}  // namespace weft::detail
