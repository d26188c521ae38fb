// Defers frees during graph capture. A stream that is capturing can't queue a free, and the graph
// may use the memory. So the free waits until the graph is destroyed, and the work that was queued
// before the capture has ended.
#pragma once

#include <cuda_runtime_api.h>

#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

struct Capture {
  /// True if a capture keeps work on the stream from running now. That also holds for the default
  /// stream while a stream that synchronises with it captures.
  bool blocks = false;
  cudaGraph_t graph = nullptr;
  unsigned long long id = 0;
};

/// The space's device must be current.
[[nodiscard]] Capture capture_on(Cuda space);

/// Frees memory that no work uses any more.
using FreeUnused = void (*)(Device, void*);

/// Frees `data` later, for an owner that is destroyed while a capture blocks its `space`. `graph`
/// may be null.
void defer_free(Cuda space, cudaGraph_t graph, void* data, FreeUnused free);

/// Resumes the deferred frees of `space`, if its capture has ended. CUDA doesn't announce the end
/// of a capture, and the stream may be destroyed afterwards. So the stream's own later allocations,
/// frees and fences call this.
void resume_frees(Cuda space) noexcept;

}  // namespace weft::detail::gpu
