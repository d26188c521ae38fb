#include <weft/impl/generic/multi_dot.hpp>
#include <weft/impl/generic/statistics.hpp>
#include <weft/impl/generic/units.hpp>
#ifdef __CUDACC__
#include <weft/impl/cuda/multi_dot.cuh>
#endif

WEFT_UNIT_STATISTICS(template, WEFT_UNIT_SPACE)
