#include <weft/impl/generic/dense/reductions.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_REDUCTIONS(template, WEFT_UNIT_SPACE)
