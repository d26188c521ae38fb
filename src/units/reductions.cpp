#include <weft/impl/generic/reductions.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_VALUES(NormOps);
WEFT_REDUCE_NUMBERS(ReduceOps, Sum);
WEFT_REDUCE_NUMBERS(ReduceOps, Product);
WEFT_REDUCE_ORDERED(ReduceOps, Min);
WEFT_REDUCE_ORDERED(ReduceOps, Max);
WEFT_REDUCE_ORDERED(ReduceOps, MinMax);
WEFT_REDUCE_ORDERED(ReduceOps, ArgMin);
WEFT_REDUCE_ORDERED(ReduceOps, ArgMax);

}  // namespace weft::detail
