// What the library compiles of the multigrid module, for each of its spaces.
#pragma once

#include <weft/impl/generic/instantiate.hpp>
#include <weft/impl/generic/multigrid/field_split.hpp>
#include <weft/impl/generic/multigrid/hierarchy.hpp>
#include <weft/impl/generic/multigrid/on_ranks.hpp>
#include <weft/impl/generic/multigrid/rigid_body_modes.hpp>

namespace weft::detail {

// clang-format off
WEFT_FOR_VALUES(MultigridOps)
WEFT_FOR_VALUES(FieldSplitOps)
WEFT_FOR_REALS(RigidBodyOps)
// clang-format on

}  // namespace weft::detail
