// The precond module for Cuda.
#define WEFT_INSTANTIATE

#include <weft/impl/cuda/precond/kernels.cuh>

// After the kernels, which it instantiates.
#include <weft/impl/generic/precond/instances.hpp>
