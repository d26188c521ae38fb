#include <weft/impl/generic/dense/gather.hpp>
#include <weft/impl/generic/dense/index_checks.hpp>
#include <weft/impl/generic/dense/sort.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_KEYS(template, WEFT_UNIT_SPACE)
