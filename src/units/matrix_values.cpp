#include <weft/impl/generic/diagonal.hpp>
#include <weft/impl/generic/dirichlet.hpp>
#include <weft/impl/generic/drop.hpp>
#include <weft/impl/generic/matrix_statistics.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_MATRIX_VALUES(template, WEFT_UNIT_SPACE)
