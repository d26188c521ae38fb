#include <weft/impl/generic/formats/dynamic.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_DYNAMIC(template, WEFT_UNIT_SPACE)
