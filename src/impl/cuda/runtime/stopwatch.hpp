#pragma once

#include <cstdint>
#include <vector>

#include <weft/detail/function_ref.hpp>
#include <weft/space/cuda.hpp>

namespace weft::detail::gpu {

/// The seconds that the work queued by each `run(i)` takes on the device. Waits once, for all.
[[nodiscard]] std::vector<double> time_each(Cuda space, std::int64_t count,
                                            FunctionRef<void(std::int64_t)> run);

}  // namespace weft::detail::gpu
