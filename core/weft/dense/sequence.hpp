// Elements that are computed where they are needed, and never stored.
#pragma once

#include <cstdint>

#include <weft/dense/vector_view.hpp>
#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/macros.hpp>
#include <weft/space/space.hpp>

namespace weft {

namespace detail {

template <ExecutionSpace Space, class F>
class Sequence {
 public:
  using space_type = Space;

  Sequence(Space space, std::int64_t size, F f) : space_(space), size_(size), f_(f) {}

  [[nodiscard]] Space space() const noexcept { return space_; }
  [[nodiscard]] std::int64_t size() const noexcept { return size_; }
  WEFT_DETAIL_CALLS_FUNCTOR
  WEFT_HOST_DEVICE auto operator[](std::int64_t i) const { return f_(i); }

 private:
  Space space_;
  std::int64_t size_;
  F f_;
};

template <class T>
inline constexpr bool is_sequence = false;
template <class Space, class F>
inline constexpr bool is_sequence<Sequence<Space, F>> = true;

template <class Space, class F>
Sequence<Space, F> input(const Sequence<Space, F>& x) {
  return x;
}

}  // namespace detail

/// `f(0)` to `f(size - 1)`, as the input of a reduction or a scan. `f` is written like the body of
/// a `for_each`. Throws DimensionError for a negative size.
template <ExecutionSpace Space, class F>
[[nodiscard]] detail::Sequence<Space, F> sequence(Space space, std::int64_t size, F f) {
  if (size < 0) detail::fail<DimensionError>("sequence: the size is ", size);
  return {space, size, f};
}

/// A `Vector`, a `VectorView` or a `sequence`.
template <class X>
concept Source = VectorLike<const X> || detail::is_sequence<X>;

}  // namespace weft
