// What the library compiles of the krylov module, for each of its spaces.
#pragma once

#include <weft/impl/generic/instantiate.hpp>
#include <weft/impl/generic/krylov/lsmr_driver.hpp>
#include <weft/impl/generic/krylov/solve.hpp>

namespace weft::detail {

// clang-format off
WEFT_FOR_VALUES(SolverOps)
WEFT_FOR_VALUES(NullSpaceOps)
WEFT_FOR_VALUES(LsmrOps)
// clang-format on

}  // namespace weft::detail
