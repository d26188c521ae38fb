// Captures work in a CUDA graph, which saves most of the cost of its launches.
#pragma once

#include <memory>

#include <weft/detail/function_ref.hpp>
#include <weft/space/cuda.hpp>
#include <weft/space/detail/captured_graph.hpp>

namespace weft::detail::gpu {

/// `capture` stores the work that `queue` queues on its argument in `captured`, and `replay`
/// launches it on `space`. The graph points into the scratch memory of `space`, so both return
/// false if that memory has moved.
bool capture(Cuda space, std::unique_ptr<CapturedGraph>& captured, FunctionRef<void(Cuda)> queue);
bool replay(Cuda space, const CapturedGraph& captured);

}  // namespace weft::detail::gpu
