#include <weft/impl/generic/triplets.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_INDEX_PAIRS(WEFT_FOR_VALUES, TripletOps);

}  // namespace weft::detail
