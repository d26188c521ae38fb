// Records a solver's steps in a CUDA graph, which saves most of their launches' cost.
#pragma once

#include <memory>

#include <weft/detail/function_ref.hpp>
#include <weft/krylov/detail/system.hpp>
#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

/// Makes `captured` the work that `queue` gives to the space that it gets, for replay on `space`.
/// The work uses that one's scratch memory, so both return false if that has moved since.
bool capture(Cuda space, std::unique_ptr<CapturedGraph>& captured, FunctionRef<void(Cuda)> queue);
bool replay(Cuda space, const CapturedGraph& captured);

}  // namespace weft::detail::gpu
