#include <weft/impl/generic/solvers/restarts.hpp>
#include <weft/impl/generic/units.hpp>
#ifdef __CUDACC__
#include <weft/impl/cuda/solvers/shortcuts.cuh>
#endif

WEFT_UNIT_SOLVERS(template, WEFT_UNIT_SPACE)
