// What the rest of the runtime must know of the thread behind `release_after`.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

/// True inside the destructors of objects that were released after `space`. Its work on them has
/// ended, and its stream must be left alone: by now that may be gone, or be capturing a graph.
[[nodiscard]] bool is_releasing_after(Cuda space) noexcept;

/// Destroys a stream once everything released so far is gone, as that may hold owners made on it.
void retire_stream(Cuda space) noexcept;

/// Destroys `objects` once `graph`, which `space` is capturing, and all its instances are gone.
void release_with_graph(Cuda space, cudaGraph_t graph, std::shared_ptr<void> objects);

}  // namespace weft::detail::gpu
