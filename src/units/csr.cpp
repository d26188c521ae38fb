#include <weft/impl/generic/csr.hpp>

#ifdef __CUDACC__
#include <weft/impl/cuda/csr_block_product.cuh>
#endif

#include "unit.hpp"

namespace weft::detail {

WEFT_FOR_INDEX_PAIRS(WEFT_FOR_PRODUCTS, CsrProductOps);

}  // namespace weft::detail
