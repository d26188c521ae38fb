// The layouts of a tuned matrix. `tune` tries them in this order, and the last accepts any matrix.
#pragma once

#include <variant>

#include <weft/impl/generic/tuned/csr_layout.hpp>
#include <weft/impl/generic/tuned/sliced_layout.hpp>
#include <weft/impl/generic/tuned/stencil_layout.hpp>

namespace weft::detail {

template <class T, class Space>
using AnyLayout =
    std::variant<StencilLayout<T, Space>, SlicedLayout<T, Space>, CsrLayout<T, Space>>;

}  // namespace weft::detail
