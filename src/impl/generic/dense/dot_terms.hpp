// Several dot products with one vector, as one reduction.
#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/dense/vector_view.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/detail/small_array.hpp>
#include <weft/space/launch_size.hpp>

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

  /// Those from number `first` on, of `total` with the vectors `vector(k)`.
  template <class Vectors>
  static DotTerms from(std::int64_t first, std::int64_t total, const Vectors& vector,
                       VectorView<const T, Space> y, const T* second) {
    DotTerms dots{y, second, static_cast<int>(min(total - first, Width))};
    for (int j = 0; j < dots.count; ++j) {
      const auto own = vector((first + j) / (second != nullptr ? 2 : 1));
      dots.x[j] = own.data();
      dots.strides[j] = own.stride();
    }
    return dots;
  }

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
