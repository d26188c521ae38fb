// Lazily made state for each device, or for each CUDA context.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include <weft/impl/cuda/runtime/driver.hpp>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

/// Throws NoDeviceError, with the cause, unless `device` exists.
void check_exists(Device device);

/// The one `State` of a device. It is made as `State(device)` on first use, with that device
/// current, and is never destroyed. It must hold nothing that `cudaDeviceReset` ends.
template <class State>
State& per_device(Device device) {
  struct Table {
    struct Entry {
      std::mutex mutex;
      std::optional<State> state;
    };
    std::vector<Entry> entries{static_cast<std::size_t>(Device::count())};
  };
  static auto& table = never_destroyed<Table>();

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

/// Like `per_device`, for a `State` with streams, events, handles or pinned memory, which end with
/// their context. After `cudaDeviceReset` a new `State` is made. If it has `salvage(old)`, that is
/// called to clean up what is left of the old one.
template <class State>
State& per_context(Device device) {
  struct Table {
    struct Entry {
      unsigned long long id = 0;
      State* state = nullptr;
    };
    explicit Table(Device /*device*/) {}
    std::mutex mutex;
    std::map<CUcontext, Entry> entries;
  };
  auto& table = per_device<Table>(device);

  const DeviceScope scope(device);
  const Context context = Context::current();
  const std::lock_guard lock(table.mutex);
  auto& entry = table.entries.try_emplace(context.handle).first->second;
  if (entry.state == nullptr || entry.id != context.id) {
    const OutsideCapture outside;
    [[maybe_unused]] State* old = std::exchange(entry.state, new State(device));
    entry.id = context.id;
    if constexpr (requires { entry.state->salvage(*old); }) {
      if (old != nullptr) entry.state->salvage(*old);
    }
  }
  return *entry.state;
}

}  // namespace weft::detail::gpu
