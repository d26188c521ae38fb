// Cached occupancy queries, which size every launch.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

/// A kernel, with the query functions of the CUDA runtime that registered it. A program and a
/// shared weft may each link their own copy of the runtime.
struct Kernel {
  const void* address;
  cudaError_t (*occupancy)(int*, const void*, int, std::size_t);
  cudaError_t (*attributes)(cudaFuncAttributes*, const void*);
};

template <class... Params>
Kernel describe(void (*kernel)(Params...)) {
  return {reinterpret_cast<const void*>(kernel), &cudaOccupancyMaxActiveBlocksPerMultiprocessor,
          &cudaFuncGetAttributes};
}

// `device` must be current.
[[nodiscard]] int max_active_blocks(Device device, Kernel kernel, int block_size,
                                    std::size_t dynamic_shared_bytes = 0);
[[nodiscard]] int block_size_for(Device device, Kernel kernel, int preferred);
/// Whether the kernel was compiled for a GPU with programmatic dependent launch (sm_90 or later).
[[nodiscard]] bool supports_dependent_launch(Device device, Kernel kernel);

}  // namespace weft::detail::gpu
