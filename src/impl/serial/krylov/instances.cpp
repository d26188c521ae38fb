// The krylov module for Serial and OpenMP.
#define WEFT_INSTANTIATE

#include <weft/impl/serial/krylov/kernels.hpp>

// After the kernels, which it instantiates.
#include <weft/impl/generic/krylov/instances.hpp>
