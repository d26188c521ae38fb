#include <weft/impl/generic/csr.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_INDEX_PAIRS(WEFT_FOR_VALUES, CsrOps);
WEFT_FOR_INDEX_PAIRS(WEFT_FOR_SPACE, CsrPatternOps);

}  // namespace weft::detail
