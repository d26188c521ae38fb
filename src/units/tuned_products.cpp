#include <weft/impl/generic/tuned/products.hpp>
#include <weft/impl/generic/units.hpp>
#ifdef __CUDACC__
#include <weft/impl/cuda/tuned/block_product.cuh>
#endif

WEFT_UNIT_TUNED_PRODUCTS(template, WEFT_UNIT_SPACE)
