#pragma once

#include <cstdint>

#include <weft/dense/detail/apply.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/dense/kernels.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail {

// A division branches, so it goes through `apply`, which loads all of a thread's operands first.
template <class T>
struct Quotient {
  WEFT_HOST_DEVICE T operator()(T x, T y) const { return div(x, y); }
  WEFT_HOST_DEVICE T operator()(T y) const { return div(T{1}, y); }
};

template <class T, class Space>
void ElementwiseOps<T, Space>::scale(Coefficient<T> alpha, Out x) {
  assign("scale", x, WEFT_LAMBDA(std::int64_t i) { return scaled(alpha.get(), x[i]); });
}

template <class T, class Space>
void ElementwiseOps<T, Space>::waxpby(const char* op, Coefficient<T> alpha, In x,
                                      Coefficient<T> beta, In y, Out w) {
  DenseKernels<Space>::waxpby(op, alpha, x, beta, y, w);
}

template <class T, class Space>
void ElementwiseOps<T, Space>::multiply(In x, In y, Out z) {
  assign("multiply", z, WEFT_LAMBDA(std::int64_t i) { return mul(x[i], y[i]); });
}

template <class T, class Space>
void ElementwiseOps<T, Space>::divide(In x, In y, Out z) {
  assign("divide", z, detail::apply(Quotient<T>{}, x, y));
}

template <class T, class Space>
void ElementwiseOps<T, Space>::reciprocal(In x, Out y) {
  assign("reciprocal", y, detail::apply(Quotient<T>{}, x));
}

template <class T, class Space>
void ElementwiseOps<T, Space>::conjugate(In x, Out y) {
  assign("conjugate", y, WEFT_LAMBDA(std::int64_t i) { return conjugated(x[i]); });
}

template <class T, class Space>
void ElementwiseOps<T, Space>::abs(In x, VectorView<RealOf<T>, Space> y) {
  assign("abs", y, WEFT_LAMBDA(std::int64_t i) { return modulus(x[i]); });
}

template <class T, class Space>
void IotaOps<T, Space>::iota(VectorView<T, Space> x, T first, T step) {
  assign(
      "iota", x,
      WEFT_LAMBDA(std::int64_t i) { return add(first, mul(static_cast<RealOf<T>>(i), step)); });
}

}  // namespace weft::detail
