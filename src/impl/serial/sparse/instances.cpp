// The sparse module for Serial and OpenMP.
#define WEFT_INSTANTIATE

#include <weft/impl/serial/sparse/add.hpp>
#include <weft/impl/serial/sparse/kernels.hpp>
#include <weft/impl/serial/sparse/part.hpp>
#include <weft/impl/serial/sparse/transpose.hpp>
#include <weft/impl/serial/sparse/triplets.hpp>

// After the kernels, which it instantiates.
#include <weft/impl/generic/sparse/instances.hpp>
