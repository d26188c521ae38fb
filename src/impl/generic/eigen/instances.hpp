// What the library compiles of the eigen module, for each of its spaces.
#pragma once

#include <weft/impl/generic/eigen/eigs.hpp>
#include <weft/impl/generic/eigen/lobpcg.hpp>
#include <weft/impl/generic/instantiate.hpp>

namespace weft::detail {

// clang-format off
WEFT_FOR_VALUES(EigenOps)
WEFT_FOR_VALUES(EigsOps)
// clang-format on

}  // namespace weft::detail
