#include <weft/impl/generic/patterns.hpp>
#include <weft/impl/generic/spgemm.hpp>
#include <weft/impl/generic/triplets.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_PATTERNS(template, WEFT_UNIT_SPACE)
