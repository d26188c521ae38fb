#include <weft/impl/generic/csr_checks.hpp>
#include <weft/impl/generic/transpose.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_INDEX_PAIRS(WEFT_FOR_SPACE, CsrPatternOps);
WEFT_FOR_INDEX_PAIRS(WEFT_FOR_VALUES, TransposeOps);

}  // namespace weft::detail
