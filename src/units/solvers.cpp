#include <weft/impl/generic/krylov/solve.hpp>
#include <weft/impl/generic/units.hpp>
#ifdef __CUDACC__
#include <weft/impl/cuda/krylov/kernels.cuh>
#endif

WEFT_UNIT_SOLVERS(template, WEFT_UNIT_SPACE)
