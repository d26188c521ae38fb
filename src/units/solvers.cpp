#include <weft/impl/generic/solvers/restarts.hpp>
#ifdef __CUDACC__
#include <weft/impl/cuda/solvers/shortcuts.cuh>
#endif

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_VALUES(SolverOps, Method::cg);
WEFT_FOR_VALUES(SolverOps, Method::bicgstab);
WEFT_FOR_VALUES(SolverOps, Method::gmres);

}  // namespace weft::detail
