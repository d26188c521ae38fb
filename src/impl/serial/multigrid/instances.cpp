// The multigrid module for Serial and OpenMP.
#define WEFT_INSTANTIATE

#include <weft/impl/serial/multigrid/kernels.hpp>

// After the kernels, which it instantiates.
#include <weft/impl/generic/multigrid/instances.hpp>
