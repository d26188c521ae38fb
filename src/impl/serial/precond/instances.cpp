// The precond module for Serial and OpenMP.
#define WEFT_INSTANTIATE

#include <weft/impl/serial/precond/kernels.hpp>

// After the kernels, which it instantiates.
#include <weft/impl/generic/precond/instances.hpp>
