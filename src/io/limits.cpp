#include <weft/io/limits.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include <weft/space/detail/control_group.hpp>

namespace weft {
namespace {

constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

std::int64_t physical_memory() {
  const std::int64_t pages = sysconf(_SC_PHYS_PAGES);
  return pages > 0 ? pages * sysconf(_SC_PAGESIZE) : unlimited;
}

}  // namespace

std::int64_t host_memory_limit() {
  // Containers and batch schedulers enforce theirs by killing, so no allocation would report it.
  static const std::int64_t machine = std::min(physical_memory(), detail::memory_quota());
  auto least = static_cast<rlim_t>(machine);
  for (const auto resource : {RLIMIT_DATA, RLIMIT_AS}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) least = std::min(least, limit.rlim_cur);
  }
  return static_cast<std::int64_t>(least);
}

}  // namespace weft
