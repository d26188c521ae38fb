// The eigen module for Cuda. It has no kernels of its own.
#define WEFT_INSTANTIATE

#include <weft/impl/generic/eigen/instances.hpp>
