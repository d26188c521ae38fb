#include <weft/impl/generic/elementwise.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_VALUES(ElementwiseOps);

}  // namespace weft::detail
