#include <weft/impl/generic/solvers/chebyshev.hpp>
#include <weft/impl/generic/solvers/factors.hpp>
#include <weft/impl/generic/solvers/jacobi.hpp>
#include <weft/impl/generic/units.hpp>
#ifdef __CUDACC__
#include <weft/impl/cuda/solvers/wavefront.cuh>
#endif

WEFT_UNIT_PRECONDITIONERS(template, WEFT_UNIT_SPACE)
