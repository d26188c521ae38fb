// Turns a public function's vector arguments into views, and checks them against each other.
#pragma once

#include <concepts>
#include <type_traits>

#include <weft/dense/detail/copy_region.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/detail/checks.hpp>
#include <weft/value.hpp>

namespace weft::detail {

template <VectorLike X>
VectorView<const ValueOf<X>, SpaceOf<X>> input(const X& x) {
  return x.view();
}

template <class X>
ViewOf<X> output(X& x) {
  static_assert(!std::is_const_v<typename ViewOf<X>::element_type>,
                "weft: the output is read-only. Pass a non-const owner, or a view of non-const T");
  return x.view();
}

template <class T, class Space>
Footprint footprint(VectorView<T, Space> x) {
  return footprint(x.data(), x.size(), x.stride());
}

template <class T, class Space>
Region region_of(VectorView<T, Space> x) {
  return region(x.data(), x.size(), x.stride());
}

template <class T, class... Others>
constexpr void assert_same_type() {
  static_assert((std::same_as<T, Others> && ...),
                "weft: the operands hold different types. Convert one with copy(from, to)");
}

template <class T, class... Others>
constexpr void assert_value_type() {
  static_assert(Value<T>, "weft: this operation takes float, double, or weft::Complex of either");
  assert_same_type<T, Others...>();
}

template <class T>
constexpr void assert_number_type() {
  static_assert(Number<T>,
                "weft: this operation takes float, double, weft::Complex of either, int32_t or "
                "int64_t. For other types there are reduce and transform");
}

/// Checks two vectors that are read or written index by index.
template <class X, class Y>
void check_conform(const char* op, const char* x_name, X x, const char* y_name, Y y) {
  check_same_device(op, x_name, x.space(), y_name, y.space());
  check_same_size(op, x_name, x.size(), y_name, y.size());
}

/// Checks one input of an element-wise operation against its output.
template <class X, class Y>
void check_elementwise(const char* op, const char* x_name, X x, const char* y_name, Y y) {
  check_conform(op, x_name, x, y_name, y);
  check_same_or_disjoint(op, x_name, footprint(x), y_name, footprint(y));
}

}  // namespace weft::detail
