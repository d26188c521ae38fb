#include <weft/impl/generic/scans.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_REDUCE_NUMBERS(ScanOps, Sum);
WEFT_REDUCE_ORDERED(ScanOps, Min);
WEFT_REDUCE_ORDERED(ScanOps, Max);

}  // namespace weft::detail
