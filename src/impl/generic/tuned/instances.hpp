// What the library compiles of the tuned module, for each of its spaces.
#pragma once

#include <weft/impl/generic/instantiate.hpp>
#include <weft/impl/generic/tuned/products.hpp>
#include <weft/impl/generic/tuned/tune.hpp>

namespace weft::detail {

// clang-format off
WEFT_FOR_VALUES(TunedOps)
WEFT_FOR_PRODUCTS(TunedProductOps)
// clang-format on

}  // namespace weft::detail
