#include <weft/impl/generic/formats/dynamic.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_VALUES(DynamicOps);
WEFT_FOR_PRODUCTS(DynamicProductOps);

}  // namespace weft::detail
