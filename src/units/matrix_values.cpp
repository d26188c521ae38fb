#include <weft/impl/generic/diagonal.hpp>
#include <weft/impl/generic/drop.hpp>
#include <weft/impl/generic/matrix_statistics.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_VALUES(DiagonalOps);
WEFT_FOR_VALUES(DirichletOps);
WEFT_FOR_VALUES(DropOps);
WEFT_FOR_SPACE(CensusOps);
WEFT_FOR_VALUES(MatrixStatisticsOps);

}  // namespace weft::detail
