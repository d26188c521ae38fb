// Sizes a launch of your own kernel, as weft sizes its own. Answers are for the current device, and
// are cached, so these are cheap to call before every launch.
#pragma once

#include <cstddef>

#include <weft/impl/cuda/runtime/occupancy.hpp>
#include <weft/space/cuda.hpp>
#include <weft/space/launch_size.hpp>

namespace weft {

/// How many blocks of `kernel` the device runs at once: its occupancy per multiprocessor times
/// their number. Throws ArgumentError if not even one block fits.
template <class... Params>
[[nodiscard]] int max_active_blocks(void (*kernel)(Params...), int block_size,
                                    std::size_t dynamic_shared_bytes = 0) {
  return detail::gpu::max_active_blocks(Device::current(), detail::gpu::describe(kernel),
                                        block_size, dynamic_shared_bytes);
}

/// `preferred`, or the largest power of two that `kernel` can be launched with if that is less, as
/// it may be in a debug build.
template <class... Params>
[[nodiscard]] int block_size_for(void (*kernel)(Params...), int preferred = 256) {
  return detail::gpu::block_size_for(Device::current(), detail::gpu::describe(kernel), preferred);
}

}  // namespace weft
