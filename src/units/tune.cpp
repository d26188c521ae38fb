#include <weft/impl/generic/tuned/tune.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_VALUES(TunedOps);

}  // namespace weft::detail
