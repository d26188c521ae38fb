// The only ways that data moves. A copy between host and device runs on the device side's stream,
// and returns once the host memory can be used. Any other runs on the destination's space, and
// doesn't wait.
#pragma once

#include <concepts>

#include <weft/dense/scalar.hpp>
#include <weft/dense/vector.hpp>
#include <weft/detail/operands.hpp>
#include <weft/detail/region.hpp>

namespace weft {

/// to = from, between any two spaces. Strided views that cross memories are packed in a temporary.
/// Throws DimensionError if the sizes disagree, and ArgumentError if the two partly overlap.
template <VectorLike From, VectorLike To>
void copy(const From& from, To&& to) {
  detail::assert_same_type<detail::ValueOf<From>, detail::ValueOf<To>>();
  const auto source = detail::input(from);
  const auto target = detail::output(to);
  detail::check_same_size("copy", "the source", source.size(), "the destination", target.size());
  detail::check_same_or_disjoint("copy", "the source", detail::footprint(source), "the destination",
                                 detail::footprint(target));
  detail::copy_region(source.space(), detail::region_of(source), target.space(),
                      detail::region_of(target));
}

template <ScalarLike From, ScalarLike To>
void copy(const From& from, To&& to) {
  copy(VectorView(from.space(), from.data(), 1), VectorView(to.space(), to.data(), 1));
}

/// A new contiguous copy of `x` on `space`.
template <ExecutionSpace Space, VectorLike X>
[[nodiscard]] Vector<detail::ValueOf<X>, Space> copy_to(Space space, const X& x) {
  Vector<detail::ValueOf<X>, Space> result(space, x.size(), uninitialized);
  copy(x, result);
  return result;
}

template <ExecutionSpace Space, ScalarLike S>
[[nodiscard]] Scalar<detail::ValueOf<S>, Space> copy_to(Space space, const S& s) {
  Scalar<detail::ValueOf<S>, Space> result(space);
  copy(s, result);
  return result;
}

}  // namespace weft
