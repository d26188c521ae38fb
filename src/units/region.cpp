#include <weft/impl/generic/region.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_SPACE(RegionOps);

}  // namespace weft::detail
