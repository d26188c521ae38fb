#pragma once

#include <cstdint>
#include <memory>

#include <weft/impl/cuda/krylov/graph.hpp>
#include <weft/impl/cuda/krylov/persistent.cuh>
#include <weft/impl/cuda/krylov/update.cuh>
#include <weft/impl/generic/krylov/launcher.hpp>

namespace weft::detail {

template <>
struct Shortcuts<Cuda> {
  template <class Method, class Run>
  static bool iterate([[maybe_unused]] const Method& method, [[maybe_unused]] const Run& queue,
                      [[maybe_unused]] std::int64_t steps) {
    if constexpr (Method::has_fixed_passes) {
      return gpu::iterate_persistent(method, queue, steps);
    } else {
      return false;
    }
  }
  static bool record(Cuda space, std::unique_ptr<CapturedGraph>& recording,
                     FunctionRef<void(Cuda)> queue) {
    return gpu::record(space, recording, queue);
  }
  static bool replay(Cuda space, const CapturedGraph& recording) {
    return gpu::replay(space, recording);
  }
};

}  // namespace weft::detail
