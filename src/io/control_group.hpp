#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

namespace weft::detail::io {

/// The least memory limit on the control groups that `groups` lists as /proc/self/cgroup does, and
/// on their ancestors. Their hierarchies are under `mounts`. With no limit it is the largest
/// integer.
[[nodiscard]] std::int64_t control_group_limit(std::istream& groups, const std::string& mounts);

}  // namespace weft::detail::io
