#include <weft/impl/generic/reductions.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_REDUCTIONS(template, WEFT_UNIT_SPACE)
