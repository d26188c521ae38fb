// What the library compiles of the eigen module, for each of its spaces.
#pragma once

#include <weft/impl/generic/eigen/lobpcg.hpp>
#include <weft/impl/generic/instantiate.hpp>

namespace weft::detail {

WEFT_FOR_VALUES(EigenOps)

}  // namespace weft::detail
