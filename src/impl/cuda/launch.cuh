#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <weft/impl/cuda/occupancy.hpp>
#include <weft/impl/cuda/runtime.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail::gpu {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = ~0U;

__device__ inline int thread_rank() { return static_cast<int>(threadIdx.x); }
__device__ inline int lane_rank() { return thread_rank() % warp_size; }
__device__ inline int warp_rank() { return thread_rank() / warp_size; }

struct Grid {
  int blocks;
  int threads;
  std::size_t shared_bytes = 0;
};

/// A grid for a kernel whose blocks stride over `tiles` pieces of work. It has a block for each, up
/// to `waves` times as many as run at once.
template <class... Params>
Grid grid_for(const Operation& op, void (*kernel)(Params...), int threads, std::int64_t tiles,
              int waves, std::size_t shared_bytes = 0) {
  const std::int64_t resident =
      max_active_blocks(op.space().device(), describe(kernel), threads, shared_bytes);
  Grid grid{0, 0, shared_bytes};
  getNumBlocksAndThreads(tiles * 2 * threads, resident * waves, threads, grid.blocks, grid.threads);
  return grid;
}

template <class... Params>
void launch(const Operation& op, void (*kernel)(Params...), Grid grid,
            std::type_identity_t<Params>... arguments) {
  void* pointers[] = {static_cast<void*>(&arguments)...};
  const cudaError_t status = cudaLaunchKernel(
      reinterpret_cast<const void*>(kernel), dim3(static_cast<unsigned>(grid.blocks)),
      dim3(static_cast<unsigned>(grid.threads)), pointers, grid.shared_bytes, op.stream());
  if (status != cudaSuccess) cudaGetLastError();
  op.queued(status);
}

}  // namespace weft::detail::gpu
