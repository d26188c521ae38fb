#include <weft/impl/generic/reductions.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_VALUES(ReductionOps);
WEFT_FOR_REALS(ExtremeOps);

}  // namespace weft::detail
