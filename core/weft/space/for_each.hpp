#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/macros.hpp>
#include <weft/primitives/backends.hpp>
#include <weft/primitives/box.hpp>
#include <weft/space/indices.hpp>
#include <weft/space/space.hpp>

namespace weft {

namespace detail {

/// Offsets an index by `lower`, and passes it to `body` as one argument for each axis.
template <class Body, int Rank, class Axes = std::make_integer_sequence<int, Rank>>
struct SpreadIndex;
template <class Body, int Rank, int... Axis>
struct SpreadIndex<Body, Rank, std::integer_sequence<int, Axis...>> {
  Body body;
  Indices<Rank> lower;

  WEFT_DETAIL_CALLS_FUNCTOR
  WEFT_HOST_DEVICE void operator()(const Indices<Rank>& index) const {
    body((lower[Axis] + index[Axis])...);
  }
};

template <std::size_t Rank>
Indices<int{Rank}> to_indices(const std::int64_t (&list)[Rank]) {
  Indices<int{Rank}> indices{};
  std::copy_n(list, Rank, indices.at);
  return indices;
}

}  // namespace detail

inline namespace WEFT_DETAIL_COMPILER {

/// Calls `body(i)` once for each `i` in `[0, n)`, in parallel and in any order. It is queued on
/// `space` and doesn't wait. Write the body as `[=] WEFT_HOST_DEVICE(std::int64_t i) { ... }` and
/// capture views; on `Cuda` it needs nvcc. On a host space, its exceptions reach the caller.
template <ExecutionSpace Space, class Body>
void for_each(Space space, std::int64_t n, Body body) {
  detail::assert_functors_compile<Space>();
  if (n < 0) detail::fail<DimensionError>("for_each: the count is ", n);
  detail::Backend<Space>::for_each("for_each", space, n, body);
}

/// Calls `body(i, j, ...)` for each index from `lower` up to `upper`, in the same way. Neighbouring
/// threads take neighbouring values of the last index. Throws DimensionError if `upper < lower`.
template <ExecutionSpace Space, int Rank, class Body>
void for_each(Space space, const Indices<Rank>& lower, const Indices<Rank>& upper, Body body) {
  detail::assert_functors_compile<Space>();
  Indices<Rank> shape{};
  for (int axis = 0; axis < Rank; ++axis) {
    shape[axis] = detail::checked_extent("for_each", axis, lower[axis], upper[axis]);
  }
  detail::checked_volume("for_each", shape.at, Rank);
  detail::Backend<Space>::for_each_in_box("for_each", space, shape, 1,
                                          detail::SpreadIndex<Body, Rank>{body, lower});
}

/// The same for each index of a shape: `for_each(space, a.shape(), body)`.
template <ExecutionSpace Space, int Rank, class Body>
void for_each(Space space, const Indices<Rank>& shape, Body body) {
  weft::for_each(space, Indices<Rank>{}, shape, body);
}

/// The two forms above, for lists in braces: `for_each(space, {1, 1}, {n - 1, m - 1}, body)`.
template <ExecutionSpace Space, std::size_t Rank, class Body>
void for_each(Space space, const std::int64_t (&lower)[Rank], const std::int64_t (&upper)[Rank],
              Body body) {
  weft::for_each(space, detail::to_indices(lower), detail::to_indices(upper), body);
}
template <ExecutionSpace Space, std::size_t Rank, class Body>
  requires(Rank > 1)  // `{n}` is a count already
void for_each(Space space, const std::int64_t (&shape)[Rank], Body body) {
  weft::for_each(space, detail::to_indices(shape), body);
}

}  // namespace WEFT_DETAIL_COMPILER
}  // namespace weft
