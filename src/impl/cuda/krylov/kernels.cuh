// The Krylov kernels of Cuda: fused updates, the persistent kernel, and CUDA graphs.
#pragma once

#include <cstdint>
#include <memory>

#include <weft/impl/cuda/krylov/persistent.cuh>
#include <weft/impl/cuda/krylov/update.cuh>
#include <weft/impl/cuda/primitives/backend.cuh>
#include <weft/impl/cuda/runtime/graph.hpp>
#include <weft/impl/generic/krylov/launcher.hpp>

namespace weft::detail {

template <>
struct KrylovKernels<Cuda> {
  template <Pass P, class Finish>
  static void update(const char* op, Cuda space, Slice rows, const P& pass,
                     const typename P::Scalars* scalars, const Finish& finish) {
    gpu::update({op, space}, rows.first, rows.count, pass, scalars, finish);
  }

  template <class Method, class Run>
  static bool iterate([[maybe_unused]] const Method& method, [[maybe_unused]] const Run& launcher,
                      [[maybe_unused]] std::int64_t steps) {
    if constexpr (Method::traits.has_fixed_passes) {
      return gpu::iterate_persistent(method, launcher, steps);
    } else {
      return false;
    }
  }
  static bool capture(Cuda space, std::unique_ptr<CapturedGraph>& captured,
                      FunctionRef<void(Cuda)> queue) {
    return gpu::capture(space, captured, queue);
  }
  static bool replay(Cuda space, const CapturedGraph& captured) {
    return gpu::replay(space, captured);
  }
};

}  // namespace weft::detail
