// On CUDA a cycle is one graph, since the kernels of its small levels are shorter than their
// launches.
#pragma once

#include <memory>

#include <weft/impl/cuda/runtime/graph.hpp>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/impl/cuda/sparse/kernels.cuh>
#include <weft/impl/generic/multigrid/kernels.hpp>

namespace weft::detail {

template <>
struct MultigridKernels<Cuda> {
  static void repeat(Cuda space, std::unique_ptr<CapturedGraph>& graph,
                     FunctionRef<void(Cuda)> queue) {
    if (gpu::is_capturing(space)) return queue(space);
    if (graph && gpu::replay(space, *graph)) return;
    // A plain run first grows the scratch memory, which the graph points into. The GPU works on
    // that while the host captures.
    queue(space);
    gpu::capture(space, graph, queue);
  }
};

}  // namespace weft::detail
