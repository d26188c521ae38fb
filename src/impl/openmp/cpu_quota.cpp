#include <weft/impl/openmp/cpu_quota.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <new>
#include <string>

namespace weft::detail::openmp {
namespace {

constexpr int unlimited = std::numeric_limits<int>::max();

/// From the files of version 2 or version 1, which say "max" or -1 for none.
double quota_in(const std::string& folder) {
  double time = 0, period = 0;
  if (!(std::ifstream(folder + "/cpu.max") >> time >> period)) {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> time;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  return time > 0 && period > 0 ? time / period : unlimited;
}

/// The least quota of a group and its ancestors.
double least_quota(const std::string& mount, const std::string& group) {
  const double own = quota_in(mount + group);
  const std::size_t slash = group.rfind('/');
  if (slash == std::string::npos) return own;
  return std::min(own, least_quota(mount, group.substr(0, slash)));
}

}  // namespace

int cpu_quota(const char* root) noexcept try {
  const std::string mount = std::string(root) + "/sys/fs/cgroup";
  std::ifstream lines(std::string(root) + "/proc/self/cgroup");
  double least = unlimited;
  for (std::string id, controllers, group; std::getline(lines, id, ':') &&
                                           std::getline(lines, controllers, ':') &&
                                           std::getline(lines, group);) {
    if (controllers.empty()) {
      least = std::min(least, least_quota(mount, group));
    } else if (("," + controllers + ",").find(",cpu,") != std::string::npos) {
      least = std::min(least, least_quota(mount + "/cpu", group));
    }
  }
  return static_cast<int>(std::ceil(least));
} catch (const std::bad_alloc&) {
  return unlimited;
}

}  // namespace weft::detail::openmp
