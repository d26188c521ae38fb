#pragma once

#include <cstdint>
#include <memory>

#include <weft/impl/cuda/solvers/graph.hpp>
#include <weft/impl/cuda/solvers/resident.cuh>
#include <weft/impl/cuda/solvers/sweep.cuh>
#include <weft/impl/generic/solvers/queue.hpp>

namespace weft::detail {

template <>
struct Shortcuts<Cuda> {
  template <class Method, class Run>
  static bool iterate([[maybe_unused]] const Method& method, [[maybe_unused]] const Run& queue,
                      [[maybe_unused]] std::int64_t steps) {
    if constexpr (Method::has_fixed_passes) {
      return gpu::iterate_resident(method, queue, steps);
    } else {
      return false;
    }
  }
  static bool record(Cuda space, std::unique_ptr<Recording>& recording,
                     FunctionRef<void(Cuda)> queue) {
    return gpu::record(space, recording, queue);
  }
  static bool replay(Cuda space, const Recording& recording) {
    return gpu::replay(space, recording);
  }
};

}  // namespace weft::detail
