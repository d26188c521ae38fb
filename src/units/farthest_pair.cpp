#include <weft/impl/generic/farthest_pair.hpp>

#include "unit.hpp"

namespace weft::detail {

template struct FarthestPairOps<std::uint8_t, UnitSpace>;
WEFT_FOR_REALS(FarthestPairOps);

}  // namespace weft::detail
