#include <weft/impl/generic/dense/multi_dot.hpp>
#include <weft/impl/generic/dense/statistics.hpp>
#include <weft/impl/generic/units.hpp>
#ifdef __CUDACC__
#include <weft/impl/cuda/dense/multi_dot.cuh>
#endif

WEFT_UNIT_STATISTICS(template, WEFT_UNIT_SPACE)
