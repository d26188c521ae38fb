#include <weft/impl/generic/precond/chebyshev.hpp>
#include <weft/impl/generic/precond/factors.hpp>
#include <weft/impl/generic/precond/jacobi.hpp>
#include <weft/impl/generic/units.hpp>
#ifdef __CUDACC__
#include <weft/impl/cuda/precond/kernels.cuh>
#endif

WEFT_UNIT_PRECONDITIONERS(template, WEFT_UNIT_SPACE)
