// The tuned module for Serial and OpenMP.
#define WEFT_INSTANTIATE

#include <weft/impl/serial/tuned/kernels.hpp>

// After the kernels, which it instantiates.
#include <weft/impl/generic/tuned/instances.hpp>
