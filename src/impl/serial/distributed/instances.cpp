// The distributed module for Serial and OpenMP.
#define WEFT_INSTANTIATE

#include <weft/impl/serial/sparse/kernels.hpp>

// After the kernels, which it instantiates.
#include <weft/impl/generic/distributed/instances.hpp>
