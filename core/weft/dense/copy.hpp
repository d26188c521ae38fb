// The only ways that data moves. A copy between host and device runs on the device side's stream,
// and returns once the host memory can be used. Any other runs on the destination's space, and
// doesn't wait.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <weft/dense/detail/copy_region.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/scalar.hpp>
#include <weft/dense/vector.hpp>

namespace weft {

namespace detail {

template <class To, class Space, class From>
struct ConvertOps {
  static void convert(VectorView<const From, Space> from, VectorView<To, Space> to);
};

/// Converts on the destination's space. A source that it can't reach is copied there first.
template <class From, class FromSpace, class To, class Space>
void copy_converting(VectorView<const From, FromSpace> from, VectorView<To, Space> to) {
  static_assert((Number<From> || std::same_as<From, std::uint8_t>) &&
                    (Number<To> || std::same_as<To, std::uint8_t>),
                "weft: copy converts between float, double, weft::Complex of either, uint8_t, "
                "int32_t and int64_t. For other types there is transform");
  static_assert(
      ComplexValue<To> || !ComplexValue<From>,
      "weft: copying complex numbers to real ones would drop a part. Use abs or transform");
  const bool reachable = on_one_device(from.space(), to.space());
  const Buffer<From, Space> moved("copy", to.space(), reachable ? 0 : from.size());
  if (!reachable)
    copy_region(from.space(), region_of(from), to.space(), region(moved.data(), from.size()));
  ConvertOps<To, Space, From>::convert(
      {Unchecked{}, to.space(), reachable ? from.data() : moved.data(), from.size(),
       reachable ? from.stride() : 1},
      to);
}

}  // namespace detail

/// to = from, between any two spaces. Strided or converted elements that cross memories pass
/// through a temporary. Numbers of another type are converted: to an integer they are truncated
/// towards zero and saturate, and a NaN gives 0. Throws DimensionError if the sizes disagree, and
/// ArgumentError if the two partly overlap.
template <VectorLike From, VectorLike To>
void copy(const From& from, To&& to) {
  const auto source = detail::input(from);
  const auto target = detail::output(to);
  detail::check_same_size("copy", "the source", source.size(), "the destination", target.size());
  detail::check_same_or_disjoint("copy", "the source", detail::footprint(source), "the destination",
                                 detail::footprint(target));
  if constexpr (std::same_as<detail::ValueOf<From>, detail::ValueOf<To>>) {
    detail::copy_region(source.space(), detail::region_of(source), target.space(),
                        detail::region_of(target));
  } else {
    detail::copy_converting(source, target);
  }
}

template <ScalarLike From, ScalarLike To>
void copy(const From& from, To&& to) {
  copy(VectorView(from.space(), from.data(), 1), VectorView(to.space(), to.data(), 1));
}

/// A new contiguous copy of `x` on `space`. It has x's type unless `T` is given.
template <class T = void, ExecutionSpace Space, VectorLike X>
[[nodiscard]] auto copy_to(Space space, const X& x) {
  using U = std::conditional_t<std::is_void_v<T>, detail::ValueOf<X>, T>;
  Vector<U, Space> result(space, x.size(), uninitialized);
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
