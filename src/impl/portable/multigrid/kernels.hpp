#pragma once

#include <weft/impl/generic/multigrid/kernels.hpp>
#include <weft/impl/portable/primitives/backend.hpp>

namespace weft::detail {

template <PortableSpace Space>
struct MultigridKernels<Space> : GenericMultigridKernels<Space> {};

}  // namespace weft::detail
