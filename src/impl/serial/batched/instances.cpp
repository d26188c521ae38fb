// The batched module for Serial and OpenMP.
#define WEFT_INSTANTIATE

#include <weft/impl/serial/batched/kernels.hpp>

// After the kernels, which it instantiates.
#include <weft/impl/generic/batched/instances.hpp>
