#pragma once

#include <weft/impl/generic/sparse/kernels.hpp>
#include <weft/impl/portable/primitives/backend.hpp>

namespace weft::detail {

template <PortableSpace Space>
struct SparseKernels<Space> : GenericSparseKernels<Space> {};

}  // namespace weft::detail
