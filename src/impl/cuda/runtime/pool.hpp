#pragma once

#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

/// Whether `Memory<Cuda>` allocates from a pool, whose memory outlasts `cudaDeviceReset`.
[[nodiscard]] bool has_pool(Device device);

}  // namespace weft::detail::gpu
