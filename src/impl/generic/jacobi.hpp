#pragma once

#include <cstdint>

#include <weft/impl/generic/arithmetic.hpp>
#include <weft/impl/generic/find.hpp>
#include <weft/solvers/jacobi.hpp>

namespace weft::detail {

template <class T, class Space>
void JacobiOps<T, Space>::invert(VectorView<T, Space> diagonal) {
  const std::int64_t row = find_first(
      "Jacobi", diagonal.space(), diagonal.size(), WEFT_LAMBDA(std::int64_t i) {
        return !is_finite(diagonal[i]) || !is_finite(div(T{1}, diagonal[i]));
      });
  if (row < diagonal.size()) {
    const T pivot = fetch(diagonal, row);
    const char* cause = is_finite(pivot) ? "too small to divide by" : "not finite";
    throw PivotError(message("Jacobi: the diagonal entry of row ", row, " (counted from 0) is ",
                             pivot == T{} ? "zero or missing" : cause),
                     row);
  }
  assign("Jacobi", diagonal, WEFT_LAMBDA(std::int64_t i) { return div(T{1}, diagonal[i]); });
}

template <class T, class Space>
void JacobiOps<T, Space>::apply_in_double(const T* inverse, VectorView<const Double<T>, Space> r,
                                          VectorView<Double<T>, Space> z) {
  assign("Jacobi", z, WEFT_LAMBDA(std::int64_t i) { return mul(Double<T>(inverse[i]), r[i]); });
}

}  // namespace weft::detail
