#include <weft/impl/generic/gather.hpp>
#include <weft/impl/generic/sort.hpp>

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_SPACE(GatherOps);
WEFT_FOR_SPACE(IndexChecks);
WEFT_FOR_SPACE(BinOps);
WEFT_FOR_REALS(KeyOps);
WEFT_FOR_INTEGERS(KeyOps);
template struct KeyOps<std::uint32_t, UnitSpace>;
template struct KeyOps<std::uint64_t, UnitSpace>;

}  // namespace weft::detail
