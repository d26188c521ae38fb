#pragma once

#include <cstdint>

#include <weft/dense/multi_dot.hpp>
#include <weft/impl/generic/arithmetic.hpp>
#include <weft/impl/generic/backend.hpp>
#include <weft/impl/generic/several.hpp>

namespace weft::detail {

/// The terms of `count` dot products with `y`.
template <class T, int Width, class Space>
struct DotTerms {
  VectorView<const T, Space> y;
  int count;
  const T* x[Width]{};
  std::int64_t strides[Width]{};

  WEFT_HOST_DEVICE Several<T, Width> operator()(std::int64_t i) const {
    const T shared = y[i];
    Several<T, Width> terms;
    WEFT_DETAIL_UNROLL
    for (int j = 0; j < Width; ++j)
      terms.at[j] = conj_mul(j < count ? x[j][i * strides[j]] : T{}, shared);
    return terms;
  }
};

template <int Width, class T, class Space>
void dot_several(FunctionRef<VectorView<const T, Space>(std::int64_t)> x, std::int64_t first,
                 VectorView<const T, Space> y, VectorView<T, Space> out) {
  const int count = static_cast<int>(lesser(out.size() - first, Width));
  DotTerms<T, Width, Space> terms{y, count};
  for (int j = 0; j < count; ++j) {
    terms.x[j] = x(first + j).data();
    terms.strides[j] = x(first + j).stride();
  }
  Backend<Space>::reduce(
      "multi_dot", out.space(), y.size(), Sum<Several<T, Width>>{}, terms,
      WEFT_LAMBDA(const Several<T, Width>& sums) {
        WEFT_DETAIL_UNROLL
        for (int j = 0; j < Width; ++j) {
          if (j < count) out[first + j] = sums.at[j];
        }
      });
}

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
  // More than 64 bytes of sums spill a GPU's registers.
  constexpr int width = lesser(8, 64 / static_cast<int>(sizeof(T)));
  for (std::int64_t first = 0; first < count; first += width) dot_several<width>(x, first, y, out);
}

}  // namespace weft::detail
