#include <weft/impl/generic/multi_dot.hpp>
#include <weft/impl/generic/statistics.hpp>
#ifdef __CUDACC__
#include <weft/impl/cuda/multi_dot.cuh>
#endif

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_VALUES(MultiDotOps);
WEFT_FOR_NUMBERS(StatisticsOps);
WEFT_FOR_SPACE(HistogramOps);

}  // namespace weft::detail
