// The dense module for Serial and OpenMP.
#define WEFT_INSTANTIATE

#include <weft/impl/serial/dense/kernels.hpp>

// This must follow the kernels, which it instantiates.
#include <weft/impl/generic/dense/instances.hpp>
