#pragma once

#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

/// After a wait for `space`: throws what its kernels have reported, if anything, and forgets it.
void throw_deferred_error(Cuda space);

}  // namespace weft::detail::gpu
