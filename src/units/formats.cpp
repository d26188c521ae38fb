#include <weft/impl/generic/formats/dense.hpp>
#include <weft/impl/generic/formats/ops.hpp>
#include <weft/impl/generic/units.hpp>
#ifdef __CUDACC__
#include <weft/impl/cuda/formats/bsr_product.cuh>
#include <weft/impl/cuda/formats/ell_product.cuh>
#include <weft/impl/cuda/formats/gapped_csr.cuh>
#endif

WEFT_UNIT_FORMATS(template, WEFT_UNIT_SPACE)
