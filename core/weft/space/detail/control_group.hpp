// The cgroup limits that a container or a batch job sets on this process. Each function returns the
// least limit among the process's groups and their ancestors, or the largest integer if there is
// none. `root` is the folder that holds /proc and /sys.
#pragma once

#include <cstdint>

namespace weft::detail {

/// In bytes.
[[nodiscard]] std::int64_t memory_quota(const char* root = "");

/// In cores' worth of CPU time, rounded up.
[[nodiscard]] int cpu_quota(const char* root = "") noexcept;

}  // namespace weft::detail
