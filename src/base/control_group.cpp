#include <weft/space/detail/control_group.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <new>
#include <string>
#include <vector>

#include <weft/detail/message.hpp>

namespace weft::detail {
namespace {

/// The folders of this process's cgroups and their ancestors: in the unified hierarchy of cgroup
/// v2, and in the v1 hierarchy of `controller`.
std::vector<std::string> group_folders(const char* root, const std::string& controller) {
  std::vector<std::string> folders;
  const auto add = [&](const std::string& hierarchy, std::string group) {
    for (std::size_t end = group.size(); end != std::string::npos; end = group.rfind('/')) {
      group.resize(end);
      folders.push_back(message(root, "/sys/fs/cgroup/", hierarchy, group));
    }
  };
  // A line is ID:CONTROLLERS:PATH, and the path may have colons of its own.
  std::ifstream lines(message(root, "/proc/self/cgroup"));
  for (std::string id, controllers, group; std::getline(lines, id, ':') &&
                                           std::getline(lines, controllers, ':') &&
                                           std::getline(lines, group);) {
    const bool has_it = ("," + controllers + ",").find("," + controller + ",") != std::string::npos;
    // Controllers that share a mount give it a joint name, such as "cpu,cpuacct". Often each also
    // has a symbolic link of its own.
    if (has_it || controllers.empty()) add(controllers, group);
    if (has_it && controllers != controller) add(controller, group);
  }
  return folders;
}

}  // namespace

// For no limit, a file says "max" or -1.

std::int64_t memory_quota(const char* root) {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (const std::string& folder : group_folders(root, "memory")) {
    for (const char* file : {"/memory.max", "/memory.limit_in_bytes"}) {
      if (std::int64_t bytes = 0; std::ifstream(folder + file) >> bytes)
        least = std::min(least, bytes);
    }
  }
  return least;
}

int cpu_quota(const char* root) noexcept try {
  double least = std::numeric_limits<int>::max();
  for (const std::string& folder : group_folders(root, "cpu")) {
    double time = 0, period = 0;
    if (!(std::ifstream(folder + "/cpu.max") >> time >> period)) {
      std::ifstream(folder + "/cpu.cfs_quota_us") >> time;
      std::ifstream(folder + "/cpu.cfs_period_us") >> period;
    }
    if (time > 0 && period > 0) least = std::min(least, time / period);
  }
  return static_cast<int>(std::ceil(least));
} catch (const std::bad_alloc&) {
  return std::numeric_limits<int>::max();
}

}  // namespace weft::detail
