#pragma once

namespace weft::detail::openmp {

/// The cores' worth of CPU time that this process's control groups grant it, rounded up, or the
/// largest `int` if they set no quota. `root` is where /proc and /sys are.
[[nodiscard]] int cpu_quota(const char* root = "") noexcept;

}  // namespace weft::detail::openmp
