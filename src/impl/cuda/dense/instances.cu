// The dense module for Cuda.
#define WEFT_INSTANTIATE

#include <weft/impl/cuda/dense/kernels.cuh>

// This must follow the kernels, which it instantiates.
#include <weft/impl/generic/dense/instances.hpp>
