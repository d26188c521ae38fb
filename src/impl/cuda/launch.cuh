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
__device__ inline int lane_rank() { return static_cast<int>(threadIdx.x % warp_size); }
__device__ inline int warp_rank() { return static_cast<int>(threadIdx.x / warp_size); }

struct Grid {
  int blocks;
  int threads;
  std::size_t shared_bytes = 0;
};

/// How many blocks of `kernel` run at once.
template <class... Params>
int resident_blocks(const Operation& op, void (*kernel)(Params...), int threads) {
  return max_active_blocks(op.space().device(), describe(kernel), threads);
}

/// A block of `threads` for each of `tiles` pieces of work, up to `max_blocks`.
inline Grid grid_for(std::int64_t tiles, int threads, std::int64_t max_blocks = max_grid_blocks) {
  Grid grid{};
  getNumBlocksAndThreads(tiles * 2 * threads, max_blocks, threads, grid.blocks, grid.threads);
  return grid;
}

/// A grid for a kernel whose blocks stride over `tiles`. Many short-lived blocks let the hardware
/// even out the multiprocessors' speeds, so it is far larger than what runs at once.
template <class... Params>
Grid striding_grid(const Operation& op, void (*kernel)(Params...), std::int64_t tiles,
                   int threads) {
  constexpr std::int64_t waves = 256;
  return grid_for(tiles, threads, waves * resident_blocks(op, kernel, threads));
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
