#include <weft/impl/generic/dense/product.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_DENSE_PRODUCT(template, WEFT_UNIT_SPACE)
