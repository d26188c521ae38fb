// The batched module for Cuda.
#define WEFT_INSTANTIATE

#include <weft/impl/cuda/batched/kernels.cuh>

// After the kernels, which it instantiates.
#include <weft/impl/generic/batched/instances.hpp>
