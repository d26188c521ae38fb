#include <weft/impl/generic/sparse/csr.hpp>
#include <weft/impl/generic/units.hpp>

#ifdef __CUDACC__
#include <weft/impl/cuda/sparse/csr_block_product.cuh>
#endif

WEFT_UNIT_CSR(template, WEFT_UNIT_SPACE)
