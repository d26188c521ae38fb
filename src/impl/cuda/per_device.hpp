#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <vector>

#include <weft/impl/cuda/runtime.hpp>
#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

/// Throws NoDeviceError, with the cause, unless `device` exists.
void check_exists(Device device);

/// The one `State` of a device. It is made as `State(device)` on first use, with that device
/// current, and is never destroyed.
template <class State>
State& per_device(Device device) {
  struct Table {
    struct Entry {
      std::mutex mutex;
      std::optional<State> state;
    };
    std::vector<Entry> entries{static_cast<std::size_t>(Device::count())};
  };
  static auto& table = immortal<Table>();

  check_exists(device);
  auto& entry = table.entries[static_cast<std::size_t>(device.ordinal())];
  const std::lock_guard lock(entry.mutex);
  if (!entry.state) {
    const DeviceScope scope(device);
    const OutsideCapture outside;
    entry.state.emplace(device);
  }
  return *entry.state;
}

}  // namespace weft::detail::gpu
