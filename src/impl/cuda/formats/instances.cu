// The formats module for Cuda.
#define WEFT_INSTANTIATE

#include <weft/impl/cuda/formats/kernels.cuh>

// After the kernels, which it instantiates.
#include <weft/impl/generic/formats/instances.hpp>
