#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/precond/detail/common.hpp>

namespace weft::detail {

template <Value T>
WEFT_HOST_DEVICE bool can_divide_by(T pivot) {
  return is_finite(pivot) && is_finite(div(T{1}, pivot));
}

/// Throws PivotError for the first pivot that can't be divided by. Waits.
template <class T, class Space>
void check_pivots(const char* op, const char* what, VectorView<const T, Space> pivots,
                  std::int64_t first_row = 0) {
  const std::int64_t row = find_first(
      op, pivots.space(), pivots.size(),
      WEFT_LAMBDA(std::int64_t i) { return !can_divide_by(pivots[i]); });
  if (row == pivots.size()) return;
  const T pivot = fetch(pivots, row);
  fail_pivot(op, what, first_row + row,
             pivot == T{}        ? "zero or missing"
             : !is_finite(pivot) ? "not finite"
                                 : "too small to divide by");
}

}  // namespace weft::detail
