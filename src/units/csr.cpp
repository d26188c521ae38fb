#include <weft/impl/generic/csr.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_INDEX_PAIRS(WEFT_FOR_PRODUCTS, CsrProductOps);

}  // namespace weft::detail
