#include <weft/impl/generic/tuned/products.hpp>
#ifdef __CUDACC__
#include <weft/impl/cuda/sliced/block_product.cuh>
#endif

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_PRODUCTS(TunedProductOps);

}  // namespace weft::detail
