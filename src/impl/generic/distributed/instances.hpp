// What the library compiles of the distributed module, for each of its spaces.
#pragma once

#include <weft/impl/generic/distributed/block.hpp>
#include <weft/impl/generic/distributed/ghosts.hpp>
#include <weft/impl/generic/distributed/split_matrix.hpp>
#include <weft/impl/generic/distributed/sums.hpp>
#include <weft/impl/generic/instantiate.hpp>

namespace weft::detail::distributed {

// clang-format off
WEFT_FOR_SPACE(GhostPlan)
WEFT_FOR_SPACE(Overlap)
WEFT_FOR_SPACE(GhostRows)
WEFT_FOR_SPACE(OverlapOps)
WEFT_FOR_VALUES(Block)
WEFT_FOR_VALUES(SplitMatrix)
WEFT_FOR_VALUES(SumOps)
// clang-format on

}  // namespace weft::detail::distributed
