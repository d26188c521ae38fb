// What the library compiles of the graph module, for each of its spaces.
#pragma once

#include <weft/impl/generic/graph/colouring.hpp>
#include <weft/impl/generic/graph/components.hpp>
#include <weft/impl/generic/graph/independent_set.hpp>
#include <weft/impl/generic/graph/rcm.hpp>
#include <weft/impl/generic/instantiate.hpp>

namespace weft::detail {

WEFT_FOR_SPACE(GraphOps)

}  // namespace weft::detail
