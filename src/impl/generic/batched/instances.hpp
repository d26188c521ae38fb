// What the library compiles of the batched module, for each of its spaces.
#pragma once

#include <weft/impl/generic/batched/ops.hpp>
#include <weft/impl/generic/batched/orthonormalise.hpp>
#include <weft/impl/generic/batched/tall.hpp>
#include <weft/impl/generic/instantiate.hpp>

namespace weft::detail {

// clang-format off
WEFT_FOR_VALUES(BatchedOps)
WEFT_FOR_VALUES(TallOps)
// clang-format on

}  // namespace weft::detail
