// What a GPU offers, and how much of its memory weft holds. Each call throws NoDeviceError if
// there is no such GPU.
#pragma once

#include <weft/config.hpp>

#if WEFT_HAS_CUDA

#include <cstdint>
#include <string>

#include <weft/space/cuda.hpp>

namespace weft {

struct DeviceProperties {
  std::string name;
  int compute_major;
  int compute_minor;
  int multiprocessors;
  int max_threads_per_block;
  int max_threads_per_multiprocessor;
  std::int64_t shared_bytes_per_block;
  std::int64_t shared_bytes_per_block_opt_in;  ///< for a kernel that raises its own limit
  std::int64_t shared_bytes_per_multiprocessor;
  std::int64_t l2_bytes;
};

/// Read once per device, and kept for the life of the program.
[[nodiscard]] const DeviceProperties& properties(Device device);

struct MemoryUse {
  std::int64_t total_bytes;
  std::int64_t free_bytes;
  std::int64_t pool_reserved_bytes;  ///< taken from the driver by weft's pool
  std::int64_t pool_used_bytes;      ///< the part of that which owners and scratch space hold
};

[[nodiscard]] MemoryUse memory_use(Device device);

/// Returns the pool's unused memory to the driver, down to `keep_bytes`. It doesn't wait, so fence
/// first if memory was freed by work that is still queued.
void trim_pool(Device device, std::int64_t keep_bytes = 0);

}  // namespace weft

#endif
