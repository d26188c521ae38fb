// The formats module for Serial and OpenMP.
#define WEFT_INSTANTIATE

#include <weft/impl/serial/formats/kernels.hpp>

// After the kernels, which it instantiates.
#include <weft/impl/generic/formats/instances.hpp>
