// Element-wise operations. Each is queued on its output's space, and neither waits nor allocates.
// `alpha` and `beta` are numbers or `Scalar`s. The output may be one of the inputs exactly, or
// interleave with one; any other overlap throws ArgumentError. Sizes that disagree
// throw DimensionError.
#pragma once

#include <type_traits>

#include <weft/dense/detail/coefficient.hpp>
#include <weft/dense/detail/copy_region.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/vector_view.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct ElementwiseOps {
  using In = VectorView<const T, Space>;
  using Out = VectorView<T, Space>;

  static void scale(Coefficient<T> alpha, Out x);
  static void waxpby(const char* op, Coefficient<T> alpha, In x, Coefficient<T> beta, In y, Out w);
  static void multiply(In x, In y, Out z);
  static void divide(In x, In y, Out z);
  static void reciprocal(In x, Out y);
  static void conjugate(In x, Out y);
  static void abs(In x, VectorView<RealOf<T>, Space> y);
};

template <class T, class Space>
struct IotaOps {
  static void iota(VectorView<T, Space> x, T first, T step);
};

/// Checks the inputs x and y of an operation against its output, and gives the compiled operations.
template <class Out, class X, class... Y>
auto elementwise_ops(const char* op, Out out, X x, Y... y) {
  assert_value_type<ValueOf<X>, ValueOf<Y>...>();
  const char* name = sizeof...(Y) == 0 ? "y" : "z";
  check_elementwise(op, "x", x, name, out);
  (check_elementwise(op, "y", y, name, out), ...);
  return ElementwiseOps<ValueOf<X>, SpaceOf<Out>>{};
}

template <class Alpha, class X, class Beta, class Y, class W>
void waxpby(const char* op, const Alpha& alpha, X x, const Beta& beta, Y y, const char* w_name,
            W w) {
  assert_value_type<ValueOf<W>, ValueOf<X>, ValueOf<Y>>();
  check_elementwise(op, "x", x, w_name, w);
  check_elementwise(op, "y", y, w_name, w);
  ElementwiseOps<ValueOf<W>, SpaceOf<W>>::waxpby(op, coefficient(op, "alpha", alpha, w), x,
                                                 coefficient(op, "beta", beta, w), y, w);
}

}  // namespace detail

/// x[i] = value, for any element type.
template <VectorLike X>
void fill(X&& x, const detail::ValueOf<X>& value) {
  const auto out = detail::output(x);
  detail::RegionOps<detail::SpaceOf<X>>::fill(out.space(), detail::region_of(out), &value);
}

/// Sets every byte of every element to zero.
template <VectorLike X>
void set_zero(X&& x) {
  const auto out = detail::output(x);
  detail::RegionOps<detail::SpaceOf<X>>::zero(out.space(), detail::region_of(out));
}

/// x = alpha * x. A zero alpha multiplies like any other, so a NaN stays.
template <class Alpha, VectorLike X>
void scale(const Alpha& alpha, X&& x) {
  detail::assert_value_type<detail::ValueOf<X>>();
  const auto out = detail::output(x);
  detail::ElementwiseOps<detail::ValueOf<X>, detail::SpaceOf<X>>::scale(
      detail::coefficient("scale", "alpha", alpha, out), out);
}

/// y = alpha * x + y.
template <class Alpha, VectorLike X, VectorLike Y>
void axpy(const Alpha& alpha, const X& x, Y&& y) {
  detail::waxpby("axpy", alpha, detail::input(x), 1, detail::input(y), "y", detail::output(y));
}

/// y = alpha * x + beta * y. With beta == 0, y is not read.
template <class Alpha, VectorLike X, class Beta, VectorLike Y>
void axpby(const Alpha& alpha, const X& x, const Beta& beta, Y&& y) {
  detail::waxpby("axpby", alpha, detail::input(x), beta, detail::input(y), "y", detail::output(y));
}

/// w = alpha * x + beta * y. With beta == 0, y is not read.
template <class Alpha, VectorLike X, class Beta, VectorLike Y, VectorLike W>
void waxpby(const Alpha& alpha, const X& x, const Beta& beta, const Y& y, W&& w) {
  detail::waxpby("waxpby", alpha, detail::input(x), beta, detail::input(y), "w", detail::output(w));
}

/// z[i] = x[i] * y[i].
template <VectorLike X, VectorLike Y, VectorLike Z>
void multiply(const X& x, const Y& y, Z&& z) {
  detail::assert_same_type<detail::ValueOf<X>, detail::ValueOf<Z>>();
  detail::elementwise_ops("multiply", z.view(), x.view(), y.view())
      .multiply(x.view(), y.view(), detail::output(z));
}

/// z[i] = x[i] / y[i].
template <VectorLike X, VectorLike Y, VectorLike Z>
void divide(const X& x, const Y& y, Z&& z) {
  detail::assert_same_type<detail::ValueOf<X>, detail::ValueOf<Z>>();
  detail::elementwise_ops("divide", z.view(), x.view(), y.view())
      .divide(x.view(), y.view(), detail::output(z));
}

/// y[i] = 1 / x[i].
template <VectorLike X, VectorLike Y>
void reciprocal(const X& x, Y&& y) {
  detail::assert_same_type<detail::ValueOf<X>, detail::ValueOf<Y>>();
  detail::elementwise_ops("reciprocal", y.view(), x.view()).reciprocal(x.view(), detail::output(y));
}

/// y[i] = conj(x[i]), which for real numbers is a copy.
template <VectorLike X, VectorLike Y>
void conjugate(const X& x, Y&& y) {
  detail::assert_same_type<detail::ValueOf<X>, detail::ValueOf<Y>>();
  detail::elementwise_ops("conjugate", y.view(), x.view()).conjugate(x.view(), detail::output(y));
}

/// y[i] = |x[i]|, which is real.
template <VectorLike X, VectorLike Y>
void abs(const X& x, Y&& y) {
  detail::assert_same_type<RealOf<detail::ValueOf<X>>, detail::ValueOf<Y>>();
  detail::elementwise_ops("abs", y.view(), x.view()).abs(x.view(), detail::output(y));
}

/// x[i] = first + i * step, also for 32-bit and 64-bit integers.
template <VectorLike X>
void iota(X&& x, detail::ValueOf<X> first = 0, detail::ValueOf<X> step = 1) {
  detail::assert_number_type<detail::ValueOf<X>>();
  detail::IotaOps<detail::ValueOf<X>, detail::SpaceOf<X>>::iota(detail::output(x), first, step);
}

}  // namespace weft
