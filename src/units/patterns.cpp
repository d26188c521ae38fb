#include <weft/impl/generic/sparse/patterns.hpp>
#include <weft/impl/generic/sparse/spgemm.hpp>
#include <weft/impl/generic/sparse/triplets.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_PATTERNS(template, WEFT_UNIT_SPACE)
