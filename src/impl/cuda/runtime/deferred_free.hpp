// A stream that is capturing a graph can't take a free, and the graph may use the memory. So the
// free waits until the graph is gone, and the work that was queued before the capture has ended.
#pragma once

#include <cuda_runtime_api.h>

#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

struct Capture {
  /// No work can be queued to run now. That also holds for the default stream while a stream that
  /// synchronises with it captures.
  bool blocks = false;
  cudaGraph_t graph = nullptr;
  unsigned long long id = 0;
};

/// The space's device must be current.
[[nodiscard]] Capture capture_on(Cuda space);

/// Frees memory that no work uses any more.
using FreeUnused = void (*)(Device, void*);

/// For an owner on `space` that is destroyed while a capture blocks that. `graph` may be null.
void defer_free(Cuda space, cudaGraph_t graph, void* data, FreeUnused free);

/// Lets the deferred frees of `space` go on, if its capture has ended. Nothing tells us of that,
/// and by then the stream may be gone, so its later allocations, frees and fences call this.
void resume_frees(Cuda space) noexcept;

}  // namespace weft::detail::gpu
