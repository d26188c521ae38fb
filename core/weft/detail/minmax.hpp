#pragma once

#include <type_traits>

#include <weft/macros.hpp>

namespace weft::detail {

// std::min and std::max can't be called on a device without a flag that users would have to pass.
template <class T>
WEFT_HOST_DEVICE constexpr T min(T a, std::type_identity_t<T> b) {
  return b < a ? b : a;
}
template <class T>
WEFT_HOST_DEVICE constexpr T max(T a, std::type_identity_t<T> b) {
  return a < b ? b : a;
}

}  // namespace weft::detail
