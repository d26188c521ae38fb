#include <weft/io/limits.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <limits>
#include <string>

namespace weft {
namespace {

constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

std::int64_t physical_memory() {
  const std::int64_t pages = sysconf(_SC_PHYS_PAGES);
  return pages > 0 ? pages * sysconf(_SC_PAGESIZE) : unlimited;
}

/// The least limit on a control group and its ancestors. A file that says "max" sets none.
std::int64_t group_limit(const std::string& root, std::string group, const char* file) {
  std::int64_t least = unlimited;
  while (true) {
    std::int64_t bytes = 0;
    if (std::ifstream(root + group + file) >> bytes) least = std::min(least, bytes);
    const std::size_t slash = group.rfind('/');
    if (slash == std::string::npos) return least;
    group.resize(slash);
  }
}

/// Containers and batch schedulers enforce theirs by killing, so no allocation would report it.
std::int64_t control_group_limit() {
  std::int64_t least = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.rfind(':') + 1);
    if (line.starts_with("0::")) {
      least = std::min(least, group_limit("/sys/fs/cgroup", group, "/memory.max"));
    } else if (line.find(":memory:") != std::string::npos) {
      least =
          std::min(least, group_limit("/sys/fs/cgroup/memory", group, "/memory.limit_in_bytes"));
    }
  }
  return least;
}

}  // namespace

std::int64_t host_memory_limit() {
  static const std::int64_t machine = std::min(physical_memory(), control_group_limit());
  auto least = static_cast<rlim_t>(machine);
  for (const auto resource : {RLIMIT_DATA, RLIMIT_AS}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) least = std::min(least, limit.rlim_cur);
  }
  return static_cast<std::int64_t>(least);
}

}  // namespace weft
