#pragma once

#include <weft/space/detail/host_memory.hpp>
#include <weft/space/space.hpp>

namespace weft {

/// Runs on the calling thread. Its results are the reference for every other space.
struct Serial {
  using memory_type = detail::HostMemory;
  static constexpr const char* name = "serial";

  [[nodiscard]] static bool available() noexcept { return true; }
  void fence() const noexcept {}
  friend bool operator==(Serial, Serial) = default;
};

}  // namespace weft
