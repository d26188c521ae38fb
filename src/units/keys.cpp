#include <weft/impl/generic/gather.hpp>
#include <weft/impl/generic/index_checks.hpp>
#include <weft/impl/generic/sort.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_KEYS(template, WEFT_UNIT_SPACE)
