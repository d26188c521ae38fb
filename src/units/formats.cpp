#include <weft/impl/generic/formats/dense.hpp>
#include <weft/impl/generic/formats/ops.hpp>
#include <weft/impl/generic/units.hpp>
#ifdef __CUDACC__
#include <weft/impl/cuda/formats/blocks.cuh>
#include <weft/impl/cuda/formats/lanes.cuh>
#include <weft/impl/cuda/formats/ranges.cuh>
#endif

WEFT_UNIT_FORMATS(template, WEFT_UNIT_SPACE)
