#pragma once

#include <cstdint>

#include <weft/dense/multi_dot.hpp>
#include <weft/impl/generic/dense/kernels.hpp>

namespace weft::detail {

template <class T, class Space>
void MultiDotOps<T, Space>::multi_dot(std::int64_t count, FunctionRef<In(std::int64_t)> x, In y,
                                      VectorView<T, Space> out, const T* second) {
  const char* op = "multi_dot";
  const int each = second != nullptr ? 2 : 1;
  if (each * count != out.size()) {
    fail<DimensionError>(op, ": there are ", count, " vectors, but the output has ", out.size(),
                         " elements");
  }
  check_disjoint(op, "y", footprint(y), "the output", footprint(out));
  for (std::int64_t j = 0; j < count; ++j) {
    check_conform(op, "one of the vectors", x(j), "y", y);
    check_disjoint(op, "one of the vectors", footprint(x(j)), "the output", footprint(out));
  }
  constexpr int width = DenseKernels<Space>::template dots_width<T>;
  for (std::int64_t first = 0; first < out.size(); first += width) {
    const auto dots = DotTerms<T, width, Space>::from(first, out.size(), x, y, second);
    DenseKernels<Space>::multi_dot(dots, out.slice(first, dots.count));
  }
}

}  // namespace weft::detail
