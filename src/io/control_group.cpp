#include "control_group.hpp"

#include <algorithm>
#include <fstream>
#include <limits>

#include <weft/detail/message.hpp>

namespace weft::detail::io {

std::int64_t control_group_limit(std::istream& groups, const std::string& mounts) {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  // A file that says "max" sets no limit.
  const auto read_limits = [&](const std::string& hierarchy, std::string group, const char* file) {
    while (true) {
      std::int64_t bytes = 0;
      if (std::ifstream(message(mounts, "/", hierarchy, group, "/", file)) >> bytes) {
        least = std::min(least, bytes);
      }
      const std::size_t slash = group.rfind('/');
      if (slash == std::string::npos) return;
      group.resize(slash);
    }
  };

  // A line is ID:CONTROLLERS:PATH, and the path may have colons of its own.
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, group)) {
    if (controllers.empty()) {
      read_limits("", group, "memory.max");
    } else if (message(",", controllers, ",").find(",memory,") != std::string::npos) {
      // Controllers that share a mount give it their joint name, and often a link for each.
      read_limits(controllers, group, "memory.limit_in_bytes");
      if (controllers != "memory") read_limits("memory", group, "memory.limit_in_bytes");
    }
  }
  return least;
}

}  // namespace weft::detail::io
