// What the rest of the runtime must know of the thread behind `release_after`.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

/// True inside the destructors of objects given to `release_after(space, ...)`. The work on them
/// has ended, and the stream must not be used: by now it may be destroyed, or be capturing a graph.
[[nodiscard]] bool is_releasing_after(Cuda space) noexcept;

/// Destroys a stream after all pending releases, since those may hold owners that were made on it.
void retire_stream(Cuda space) noexcept;

/// Destroys `objects` once `graph`, which `space` is capturing, and all its instances are gone.
void release_with_graph(Cuda space, cudaGraph_t graph, std::shared_ptr<void> objects);

}  // namespace weft::detail::gpu
