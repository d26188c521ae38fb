#pragma once

#include <weft/impl/generic/graph/kernels.hpp>
#include <weft/impl/portable/sparse/kernels.hpp>

namespace weft::detail {

template <PortableSpace Space>
struct GraphKernels<Space> : GenericGraphKernels<Space> {};

}  // namespace weft::detail
