#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/dense/multi_dot.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/detail/small_array.hpp>
#include <weft/impl/serial/primitives/loops.hpp>
#include <weft/impl/serial/dense/simd_vectors.hpp>

namespace weft::detail {

/// The terms of `count` dot products with `y`.
template <class T, int Width, class Space>
struct DotTerms {
  VectorView<const T, Space> y;
  int count;
  const T* x[Width]{};
  std::int64_t strides[Width]{};

  WEFT_HOST_DEVICE SmallArray<T, Width> operator()(std::int64_t i) const {
    const T shared = y[i];
    SmallArray<T, Width> terms;
    WEFT_DETAIL_UNROLL
    for (int j = 0; j < Width; ++j)
      terms.at[j] = conj_mul(j < count ? x[j][i * strides[j]] : T{}, shared);
    return terms;
  }

  [[nodiscard]] bool is_contiguous() const {
    return y.stride() == 1 && std::all_of(strides, strides + count, [](auto s) { return s == 1; });
  }
};

/// On the host, the SIMD kernel takes each vector past a piece of y that stays in the cache.
template <class T, int Width, class Space>
struct ContiguousDots : DotTerms<T, Width, Space> {
  explicit ContiguousDots(const DotTerms<T, Width, Space>& dots)
      : DotTerms<T, Width, Space>(dots) {}

  [[nodiscard]] SmallArray<T, Width> leaves(std::int64_t begin, std::int64_t end) const {
    constexpr std::int64_t piece = 32 * leaf_size;
    return serial::tree(
        0, div_up(end - begin, piece), Sum<SmallArray<T, Width>>{}, [&](std::int64_t p) {
          const std::int64_t first = begin + p * piece;
          SmallArray<T, Width> sums{};
          for (int j = 0; j < this->count; ++j) {
            sums.at[j] = simd::VectorKernels<T>::dot(min(end - first, piece), this->x[j] + first,
                                                     this->y.data() + first);
          }
          return sums;
        });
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

/// Takes up to `width` dot products. A back end may specialise this.
template <class Space>
struct ManyDots {
  template <class T>
  static constexpr int width = min(8, 64 / static_cast<int>(sizeof(T)));

  template <class T>
  static void take(const DotTerms<T, width<T>, Space>& dots, VectorView<T, Space> out) {
    using Sums = SmallArray<T, width<T>>;
    if constexpr (HostSpace<Space> && Real<T>) {
      if (dots.y.size() > short_length && dots.is_contiguous()) {
        return Backend<Space>::reduce("multi_dot", out.space(), dots.y.size(), Sum<Sums>{},
                                      ContiguousDots<T, width<T>, Space>{dots}, StoreDots{out});
      }
    }
    Backend<Space>::reduce("multi_dot", out.space(), dots.y.size(), Sum<Sums>{}, dots,
                           StoreDots{out});
  }
};

template <class T, class Space>
void MultiDotOps<T, Space>::multi_dot(std::int64_t count, FunctionRef<In(std::int64_t)> x, In y,
                                      VectorView<T, Space> out) {
  const char* op = "multi_dot";
  if (count != out.size()) {
    fail<DimensionError>(op, ": there are ", count, " vectors, but the output has ", out.size(),
                         " elements");
  }
  check_disjoint(op, "y", footprint(y), "the output", footprint(out));
  for (std::int64_t j = 0; j < count; ++j) {
    check_conform(op, "one of the vectors", x(j), "y", y);
    check_disjoint(op, "one of the vectors", footprint(x(j)), "the output", footprint(out));
  }
  constexpr int width = ManyDots<Space>::template width<T>;
  for (std::int64_t first = 0; first < count; first += width) {
    DotTerms<T, width, Space> dots{y, static_cast<int>(min(count - first, width))};
    for (int j = 0; j < dots.count; ++j) {
      dots.x[j] = x(first + j).data();
      dots.strides[j] = x(first + j).stride();
    }
    ManyDots<Space>::take(dots, out.slice(first, dots.count));
  }
}

}  // namespace weft::detail
