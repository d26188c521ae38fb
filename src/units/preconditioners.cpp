#include <weft/impl/generic/solvers/chebyshev.hpp>
#include <weft/impl/generic/solvers/factors.hpp>
#include <weft/impl/generic/solvers/jacobi.hpp>
#ifdef __CUDACC__
#include <weft/impl/cuda/solvers/wavefront.cuh>
#endif

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_VALUES(JacobiOps);
WEFT_FOR_VALUES(ChebyshevOps);
WEFT_FOR_VALUES(FactorOps);

}  // namespace weft::detail
