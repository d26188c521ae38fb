// The multigrid module for Cuda.
#define WEFT_INSTANTIATE

#include <weft/impl/cuda/multigrid/kernels.cuh>

// After the kernels, which it instantiates.
#include <weft/impl/generic/multigrid/instances.hpp>
