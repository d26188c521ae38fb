// The distributed module for Cuda.
#define WEFT_INSTANTIATE

#include <weft/impl/cuda/sparse/kernels.cuh>

// After the kernels, which it instantiates.
#include <weft/impl/generic/distributed/instances.hpp>
