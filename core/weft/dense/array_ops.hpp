// The operations of copy.hpp and elementwise.hpp that take arrays of any strides, under the same
// rules. For the others, pass `a.flat()`.
#pragma once

#include <weft/dense/array.hpp>
#include <weft/dense/array_view.hpp>
#include <weft/dense/detail/coefficient.hpp>
#include <weft/dense/detail/copy_region.hpp>
#include <weft/dense/detail/operands.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct ArrayOps {
  static void scale(Space space, Coefficient<T> alpha, const Region& x);
};

/// Checks that the shapes agree, and that the two are the same elements or share none.
void check_array_copy(const Region& from, const Region& to);

}  // namespace detail

/// to = from, index by index, between any two spaces and layouts.
template <ArrayLike From, ArrayLike To>
void copy(const From& from, To&& to) {
  static_assert(std::same_as<detail::ValueOf<From>, detail::ValueOf<To>>,
                "weft: the arrays hold different types. Between two of one layout, convert with "
                "copy(from.flat(), to.flat())");
  const detail::Region source = region_of(from.view());
  const detail::Region target = region_of(detail::output(to));
  detail::check_array_copy(source, target);
  detail::copy_region(from.space(), source, to.space(), target);
}

/// A new copy of `a` on `space`, without gaps, in `layout` or else in the nearest to its own.
template <ExecutionSpace Space, ArrayLike A>
[[nodiscard]] Array<detail::ValueOf<A>, A::rank, Space> copy_to(Space space, const A& a,
                                                                Layout layout) {
  Array<detail::ValueOf<A>, A::rank, Space> result(space, a.shape(), layout, uninitialized);
  copy(a, result);
  return result;
}
template <ExecutionSpace Space, ArrayLike A>
[[nodiscard]] Array<detail::ValueOf<A>, A::rank, Space> copy_to(Space space, const A& a) {
  return copy_to(space, a, detail::layout_like(a));
}

template <ArrayLike A>
void fill(A&& a, const detail::ValueOf<A>& value) {
  detail::RegionOps<detail::SpaceOf<A>>::fill(a.space(), region_of(detail::output(a)), &value);
}

template <ArrayLike A>
void set_zero(A&& a) {
  detail::RegionOps<detail::SpaceOf<A>>::zero(a.space(), region_of(detail::output(a)));
}

template <class Alpha, ArrayLike A>
void scale(const Alpha& alpha, A&& a) {
  detail::assert_value_type<detail::ValueOf<A>>();
  const auto out = detail::output(a);
  detail::ArrayOps<detail::ValueOf<A>, detail::SpaceOf<A>>::scale(
      out.space(), detail::coefficient("scale", "alpha", alpha, out), region_of(out));
}

}  // namespace weft
