#include <weft/impl/generic/dense/scans.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_SCANS(template, WEFT_UNIT_SPACE)
