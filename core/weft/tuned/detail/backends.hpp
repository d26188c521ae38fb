// Includes the `TunedKernels` of each back end that this compiler can instantiate.
#pragma once

#include <weft/config.hpp>
#include <weft/impl/serial/tuned/kernels.hpp>
#include <weft/primitives/backends.hpp>
#if WEFT_HAS_CUDA && defined(__CUDACC__)
#include <weft/impl/cuda/tuned/kernels.cuh>
#endif
