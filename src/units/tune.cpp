#include <weft/impl/generic/tuned/tune.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_TUNE(template, WEFT_UNIT_SPACE)
