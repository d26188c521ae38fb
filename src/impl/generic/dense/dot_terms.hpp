// Several dot products with one vector, as one reduction.
#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/dense/vector_view.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/detail/small_array.hpp>

namespace weft::detail {

/// The terms of `count` dot products with `y`. If there is a `second`, each vector is listed twice,
/// and the odd products are with that.
template <class T, int Width, class Space>
struct DotTerms {
  VectorView<const T, Space> y;
  const T* second;
  int count;
  const T* x[Width]{};
  std::int64_t strides[Width]{};

  [[nodiscard]] WEFT_HOST_DEVICE const T* y_of(int j) const {
    return j % 2 == 1 && second != nullptr ? second : y.data();
  }

  WEFT_HOST_DEVICE SmallArray<T, Width> operator()(std::int64_t i) const {
    const T shared[] = {y[i], y_of(1)[i * y.stride()]};
    SmallArray<T, Width> terms;
    WEFT_DETAIL_UNROLL
    for (int j = 0; j < Width; ++j)
      terms.at[j] = conj_mul(j < count ? x[j][i * strides[j]] : T{}, shared[j % 2]);
    return terms;
  }

  [[nodiscard]] bool is_contiguous() const {
    return y.stride() == 1 && std::all_of(strides, strides + count, [](auto s) { return s == 1; });
  }
};

template <class View>
struct StoreDots {
  View out;

  template <class T, int Width>
  WEFT_HOST_DEVICE void operator()(const SmallArray<T, Width>& sums) const {
    WEFT_DETAIL_UNROLL
    for (int j = 0; j < Width; ++j) {
      if (j < out.size()) out[j] = sums.at[j];
    }
  }
};
template <class View>
StoreDots(View) -> StoreDots<View>;

}  // namespace weft::detail
