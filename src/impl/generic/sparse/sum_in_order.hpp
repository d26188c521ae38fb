#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/sparse/kernels.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail {

/// term(begin) + term(begin + 1) + ..., left to right, or 0 for an empty range. A GPU loads
/// several terms before it adds any.
template <class T, class Space, class Term>
WEFT_HOST_DEVICE T sum_in_order(std::int64_t begin, std::int64_t end, const Term& term) {
  constexpr int batch = SparseKernels<Space>::loads_in_flight;
  T sum{};
  for (std::int64_t first = begin; first < end; first += batch) {
    T terms[batch];
    WEFT_DETAIL_UNROLL
    for (int i = 0; i < batch; ++i) terms[i] = term(min(first + i, end - 1));
    WEFT_DETAIL_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (first + i < end) sum = first + i == begin ? terms[i] : add(sum, terms[i]);
    }
  }
  return sum;
}

}  // namespace weft::detail
