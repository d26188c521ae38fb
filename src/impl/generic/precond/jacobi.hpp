// The kernels of `Jacobi` and `L1Jacobi`.
#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/precond/pivots.hpp>
#include <weft/precond/jacobi.hpp>
#include <weft/sparse/norms.hpp>

namespace weft::detail {

template <class T, class Space>
void JacobiOps<T, Space>::invert(const char* op, Out diagonal, std::int64_t first_row) {
  check_pivots<T, Space>(op, "diagonal entry", diagonal, first_row);
  assign(op, diagonal, WEFT_LAMBDA(std::int64_t i) { return div(T{1}, diagonal[i]); });
}

template <class T, class Space>
void JacobiOps<T, Space>::apply_in_double(const T* inverse, VectorView<const Double<T>, Space> r,
                                          VectorView<Double<T>, Space> z) {
  assign("Jacobi", z, WEFT_LAMBDA(std::int64_t i) { return mul(Double<T>(inverse[i]), r[i]); });
}

template <class T, class Space>
void set_moduli(const char* op, const RealOf<T>* norms, VectorView<T, Space> diagonal) {
  assign(
      op, diagonal, WEFT_LAMBDA(std::int64_t i) {
        const T entry = diagonal[i];
        return entry == T{} ? entry : mul(norms[i], div(entry, modulus(entry)));
      });
}

template <class T, class Space>
void JacobiOps<T, Space>::raise_to_row_norms(const char* op, const AnyCsr<T, Space>& A,
                                             Out diagonal) {
  if (A.entries() == 0) return;
  const auto norms = on_canonical(op, A, [](const AnyCsr<T, Space>& canonical) {
    return sums_of_moduli(canonical, Side::rows);
  });
  set_moduli(op, norms.data(), diagonal);
}

template <class T, class Space>
void JacobiOps<T, Space>::correct(const char* op, RealOf<T> damping, const T* inverse, In r,
                                  RealOf<T> keep, Out x) {
  if (keep == 0) {
    assign(op, x, WEFT_LAMBDA(std::int64_t i) { return mul(damping, mul(inverse[i], r[i])); });
  } else {
    assign(
        op, x, WEFT_LAMBDA(std::int64_t i) {
          return add(mul(damping, mul(inverse[i], r[i])), mul(keep, x[i]));
        });
  }
}

}  // namespace weft::detail
