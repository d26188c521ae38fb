// The graph module for Cuda.
#define WEFT_INSTANTIATE

#include <weft/impl/cuda/graph/kernels.cuh>

// After the kernels, which it instantiates.
#include <weft/impl/generic/graph/instances.hpp>
