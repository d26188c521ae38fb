// The krylov module for Cuda.
#define WEFT_INSTANTIATE

#include <weft/impl/cuda/krylov/kernels.cuh>

// After the kernels, which it instantiates.
#include <weft/impl/generic/krylov/instances.hpp>
