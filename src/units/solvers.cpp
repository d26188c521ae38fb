#include <weft/impl/generic/cg.hpp>
#include <weft/impl/generic/jacobi.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_VALUES(CgOps);
WEFT_FOR_VALUES(JacobiOps);

}  // namespace weft::detail
