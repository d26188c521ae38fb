// Kernel launches: their grids, programmatic dependent launch, and cooperative launch.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <weft/impl/cuda/runtime/occupancy.hpp>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail::gpu {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = ~0U;

__device__ inline int thread_rank() { return static_cast<int>(threadIdx.x); }
__device__ inline int lane_rank() { return static_cast<int>(threadIdx.x % warp_size); }
__device__ inline int warp_rank() { return static_cast<int>(threadIdx.x / warp_size); }

/// Makes a pointer opaque, so that the compiler keeps it as a base address. Otherwise it recomputes
/// the offsets, at three more instructions for each load.
template <class T>
__device__ const T* settled(const T* pointer) {
  asm("" : "+l"(pointer));
  return pointer;
}

/// A launch's shape. Only `grid_for` makes one, so each comes from `getNumBlocksAndThreads`.
class Grid {
 public:
  [[nodiscard]] int blocks() const { return blocks_; }
  [[nodiscard]] int threads() const { return threads_; }

  std::size_t shared_bytes = 0;
  int layers = 1;  // gridDim.y
  /// A programmatic dependent launch: the kernel may start before the one before it on its stream
  /// has ended. It must call `wait_for_dependencies` before it touches what that one writes.
  bool is_dependent = false;

 private:
  Grid() = default;
  friend Grid grid_for(std::int64_t tiles, int threads, std::int64_t max_blocks);

  int blocks_ = 0;
  int threads_ = 0;
};

// The device side of a programmatic dependent launch. Both do nothing before Hopper, which
// introduced it.
__device__ inline void launch_dependents() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}
__device__ inline void wait_for_dependencies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Waits for the previous kernel, and lets the next one start. Call it first in a kernel that uses
/// programmatic dependent launch only to hide launch latency.
__device__ inline void grid_dependency_sync() {
  wait_for_dependencies();
  launch_dependents();
}

/// `atomicAdd(counter, 1)` in shared memory, without the warp aggregation that the compiler adds.
__device__ inline int take_ticket(int* counter) {
  int ticket = 0;
  asm volatile("atom.shared.add.u32 %0, [%1], 1;"
               : "=r"(ticket)
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(counter))));
  return ticket;
}

/// How many blocks of `kernel` run at once.
template <class... Params>
int resident_blocks(const Operation& op, void (*kernel)(Params...), int threads,
                    std::size_t shared_bytes = 0) {
  return max_active_blocks(op.space().device(), describe(kernel), threads, shared_bytes);
}

/// A block of `threads` for each of `tiles` pieces of work, up to `max_blocks`.
inline Grid grid_for(std::int64_t tiles, int threads, std::int64_t max_blocks = max_grid_blocks) {
  Grid grid;
  getNumBlocksAndThreads(tiles * 2 * threads, max_blocks, threads, grid.blocks_, grid.threads_);
  return grid;
}

inline Grid dependent_launch(Grid grid) {
  grid.is_dependent = true;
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
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const bool overlaps =
      grid.is_dependent && supports_dependent_launch(op.space().device(), describe(kernel));
  const cudaLaunchConfig_t config{
      dim3(static_cast<unsigned>(grid.blocks()), static_cast<unsigned>(grid.layers)),
      dim3(static_cast<unsigned>(grid.threads())),
      grid.shared_bytes,
      op.stream(),
      &overlap,
      overlaps ? 1U : 0U};
  const cudaError_t status =
      cudaLaunchKernelExC(&config, reinterpret_cast<const void*>(kernel), pointers);
  if (status != cudaSuccess) cudaGetLastError();
  op.queued(status);
}

/// Lets `kernel` have that much dynamic shared memory. It holds until the device is reset.
template <class... Params>
void allow_shared_bytes(const Operation& op, void (*kernel)(Params...), int bytes) {
  const cudaError_t status = cudaFuncSetAttribute(
      reinterpret_cast<const void*>(kernel), cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  if (status == cudaSuccess) return;
  cudaGetLastError();
  op.queued(status);
}

/// Launches a kernel whose blocks all run at once, and so may wait for each other. False if the
/// device has no room for them.
template <class... Params>
bool launch_cooperative(const Operation& op, void (*kernel)(Params...), Grid grid,
                        std::type_identity_t<Params>... arguments) {
  void* pointers[] = {static_cast<void*>(&arguments)...};
  const cudaError_t status = cudaLaunchCooperativeKernel(
      reinterpret_cast<const void*>(kernel), static_cast<unsigned>(grid.blocks()),
      static_cast<unsigned>(grid.threads()), pointers, grid.shared_bytes, op.stream());
  if (status != cudaSuccess) cudaGetLastError();
  if (status == cudaErrorCooperativeLaunchTooLarge || status == cudaErrorNotSupported) return false;
  op.queued(status);
  return true;
}

}  // namespace weft::detail::gpu
