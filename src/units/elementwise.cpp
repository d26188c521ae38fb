#include <weft/impl/generic/array_ops.hpp>
#include <weft/impl/generic/elementwise.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_VALUES(ElementwiseOps);
WEFT_FOR_VALUES(ArrayOps);

}  // namespace weft::detail
