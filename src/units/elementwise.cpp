#include <weft/impl/generic/array_ops.hpp>
#include <weft/impl/generic/convert.hpp>
#include <weft/impl/generic/elementwise.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_ELEMENTWISE(template, WEFT_UNIT_SPACE)
