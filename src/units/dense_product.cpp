#include <weft/impl/generic/dense_product.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_VALUES(DenseProductOps);

}  // namespace weft::detail
