#include <weft/impl/generic/sparse/diagonal.hpp>
#include <weft/impl/generic/sparse/dirichlet.hpp>
#include <weft/impl/generic/sparse/drop.hpp>
#include <weft/impl/generic/sparse/matrix_statistics.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_MATRIX_VALUES(template, WEFT_UNIT_SPACE)
