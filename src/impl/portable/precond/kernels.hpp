#pragma once

#include <weft/impl/generic/precond/kernels.hpp>
#include <weft/impl/portable/graph/kernels.hpp>

namespace weft::detail {

template <PortableSpace Space>
struct PrecondKernels<Space> : GenericPrecondKernels<Space> {};

}  // namespace weft::detail
