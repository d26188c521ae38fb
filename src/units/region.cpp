#include <weft/impl/generic/dense/region.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_REGION(template, WEFT_UNIT_SPACE)
