#include <weft/impl/generic/dense/farthest_pair.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_FARTHEST_PAIR(template, WEFT_UNIT_SPACE)
