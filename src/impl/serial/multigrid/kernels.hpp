#pragma once

#include <weft/impl/generic/multigrid/kernels.hpp>
#include <weft/impl/serial/sparse/kernels.hpp>

namespace weft::detail {

template <HostSpace Space>
struct MultigridKernels<Space> : GenericMultigridKernels<Space> {};

}  // namespace weft::detail
