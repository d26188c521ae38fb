// The back ends that this compiler can instantiate on a user's functor.
#pragma once

#include <weft/config.hpp>
#include <weft/impl/serial/primitives/backend.hpp>
#include <weft/macros.hpp>
#include <weft/primitives/backend.hpp>
#if WEFT_HAS_OPENMP
#include <weft/impl/openmp/primitives/backend.hpp>
#endif
#if WEFT_HAS_CUDA && defined(__CUDACC__)
#include <weft/impl/cuda/primitives/backend.cuh>
#endif

namespace weft::detail {
inline namespace WEFT_DETAIL_COMPILER {

template <class Space>
constexpr void assert_functors_compile() {
#ifndef __CUDACC__
  static_assert(!CudaSpace<Space>,
                "weft: on Cuda, this call needs nvcc: it has a functor, or a reducer that isn't "
                "compiled in for these elements. Move it to a .cu file");
#endif
}

}  // namespace WEFT_DETAIL_COMPILER
}  // namespace weft::detail
