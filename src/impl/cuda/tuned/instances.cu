// The tuned module for Cuda.
#define WEFT_INSTANTIATE

#include <weft/impl/cuda/tuned/kernels.cuh>

// After the kernels, which it instantiates.
#include <weft/impl/generic/tuned/instances.hpp>
