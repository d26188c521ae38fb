// The layouts of a tuned matrix. `tune` offers it to each in turn, and the last takes any.
#pragma once

#include <variant>

#include <weft/impl/generic/tuned/csr_layout.hpp>
#include <weft/impl/generic/tuned/sliced_layout.hpp>

namespace weft::detail {

template <class T, class Space>
using AnyLayout = std::variant<SlicedLayout<T, Space>, CsrLayout<T, Space>>;

}  // namespace weft::detail
