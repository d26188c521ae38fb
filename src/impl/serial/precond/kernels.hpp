#pragma once

#include <weft/impl/generic/precond/kernels.hpp>
#include <weft/impl/serial/graph/kernels.hpp>

namespace weft::detail {

template <HostSpace Space>
struct PrecondKernels<Space> : GenericPrecondKernels<Space> {};

}  // namespace weft::detail
