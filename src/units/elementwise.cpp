#include <weft/impl/generic/dense/array_ops.hpp>
#include <weft/impl/generic/dense/convert.hpp>
#include <weft/impl/generic/dense/elementwise.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_ELEMENTWISE(template, WEFT_UNIT_SPACE)
