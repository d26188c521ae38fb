#pragma once

#include <weft/detail/rounded.hpp>
#include <weft/macros.hpp>

namespace weft::detail {

/// A fixed-size array with element-wise `+`, so that one reduction computes several sums.
template <class T, int Width>
struct SmallArray {
  T at[Width];

  WEFT_HOST_DEVICE friend SmallArray operator+(SmallArray a, const SmallArray& b) {
    WEFT_DETAIL_UNROLL
    for (int j = 0; j < Width; ++j) a.at[j] = add(a.at[j], b.at[j]);
    return a;
  }
};

/// Multiplies each element of `x` by `entry`.
template <class T, int Width>
WEFT_HOST_DEVICE SmallArray<T, Width> mul(T entry, SmallArray<T, Width> x) {
  WEFT_DETAIL_UNROLL
  for (int j = 0; j < Width; ++j) x.at[j] = mul(entry, x.at[j]);
  return x;
}

}  // namespace weft::detail
