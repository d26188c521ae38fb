// The sliced products that this compiler can instantiate.
#pragma once

#include <weft/config.hpp>
#include <weft/detail/backends.hpp>
#include <weft/impl/serial/sliced_product.hpp>
#if WEFT_HAS_CUDA && defined(__CUDACC__)
#include <weft/impl/cuda/sliced/product.cuh>
#endif
