// Element-wise operations. Each is queued on its output's space, and neither waits nor allocates.
// `alpha` and `beta` are numbers or `Scalar`s. The output may be one of the inputs exactly, or
// interleave with one; any other overlap throws ArgumentError. Sizes that disagree throw
// DimensionError.
#pragma once

#include <type_traits>

#include <weft/dense/vector_view.hpp>
#include <weft/detail/coefficient.hpp>
#include <weft/detail/operands.hpp>
#include <weft/detail/region.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct ElementwiseOps {
  using In = VectorView<const T, Space>;
  using Out = VectorView<T, Space>;

  static void scale(Coefficient<T> alpha, Out x);
  static void waxpby(const char* op, Coefficient<T> alpha, In x, Coefficient<T> beta, In y, Out w);
  static void multiply(In x, In y, Out z);
};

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
  detail::assert_value_type<detail::ValueOf<Z>, detail::ValueOf<X>, detail::ValueOf<Y>>();
  const auto out = detail::output(z);
  detail::check_elementwise("multiply", "x", x.view(), "z", out);
  detail::check_elementwise("multiply", "y", y.view(), "z", out);
  detail::ElementwiseOps<detail::ValueOf<Z>, detail::SpaceOf<Z>>::multiply(x.view(), y.view(), out);
}

}  // namespace weft
