#include <weft/impl/generic/patterns.hpp>
#include <weft/impl/generic/spgemm.hpp>
#include <weft/impl/generic/triplets.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_SPACE(PatternOps);
WEFT_FOR_SPACE(GroupOps);
WEFT_FOR_VALUES(GroupSumOps);
WEFT_FOR_SPACE(SpgemmPatternOps);
WEFT_FOR_VALUES(SpgemmOps);

}  // namespace weft::detail
