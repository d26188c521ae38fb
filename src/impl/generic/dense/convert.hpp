#pragma once

#include <concepts>
#include <cstdint>

#include <weft/dense/copy.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail {

/// A cast that saturates to an integer's range, and takes NaN to 0. C++ leaves an out-of-range
/// conversion undefined, and the spaces would differ.
template <class To, class From>
WEFT_HOST_DEVICE To converted(From x) {
  if constexpr (std::integral<To>) {
    using Wide = std::conditional_t<std::integral<From>, std::int64_t, From>;
    if (is_nan(x)) return 0;
    if (Wide{x} >= static_cast<Wide>(highest<To>)) return highest<To>;
    if (Wide{x} <= static_cast<Wide>(lowest<To>)) return lowest<To>;
  }
  if constexpr (ComplexValue<From>) {
    return To(x);
  } else {
    return To(static_cast<RealOf<To>>(x));
  }
}

template <class To, class Space, class From>
void ConvertOps<To, Space, From>::convert(VectorView<const From, Space> from,
                                          VectorView<To, Space> to) {
  assign("copy", to, WEFT_LAMBDA(std::int64_t i) { return converted<To>(from[i]); });
}

}  // namespace weft::detail
