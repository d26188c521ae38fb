// What the library compiles of the solver module, for each of its spaces.
#pragma once

#include <weft/impl/generic/instantiate.hpp>
#include <weft/impl/generic/solver/engine.hpp>
#include <weft/impl/generic/solver/study.hpp>

namespace weft::detail {

// clang-format off
WEFT_FOR_VALUES(StudyOps)
WEFT_FOR_VALUES(EngineOps)
// clang-format on

}  // namespace weft::detail
