// The graph module for Serial and OpenMP.
#define WEFT_INSTANTIATE

#include <weft/impl/serial/graph/kernels.hpp>

// After the kernels, which it instantiates.
#include <weft/impl/generic/graph/instances.hpp>
