#pragma once

#include <weft/impl/generic/krylov/kernels.hpp>
#include <weft/impl/portable/primitives/backend.hpp>

namespace weft::detail {

template <PortableSpace Space>
struct KrylovKernels<Space> : GenericKrylovKernels<Space> {};

}  // namespace weft::detail
