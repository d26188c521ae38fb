#pragma once

#include <cstdint>
#include <string>

#include <weft/macros.hpp>

namespace weft {

/// A number for each axis: a shape, strides, or a corner of a box. Write it as `{4, 480, 640}`.
/// Unlike a `std::array`, it can be used on a device.
template <int Rank>
struct Indices {
  std::int64_t at[Rank];

  WEFT_HOST_DEVICE constexpr std::int64_t& operator[](int axis) { return at[axis]; }
  WEFT_HOST_DEVICE constexpr std::int64_t operator[](int axis) const { return at[axis]; }
  friend bool operator==(const Indices&, const Indices&) = default;
};

namespace detail {

/// How many indices a shape has. It must be known not to overflow.
template <int Rank>
WEFT_HOST_DEVICE constexpr std::int64_t volume(const Indices<Rank>& shape) {
  std::uint64_t count = 1;  // a later zero may undo an overflow
  for (const std::int64_t extent : shape.at) count *= static_cast<std::uint64_t>(extent);
  return static_cast<std::int64_t>(count);
}

/// `volume` with checks. Throws DimensionError for a negative extent, LimitError on overflow.
std::int64_t checked_volume(const char* op, const std::int64_t* extents, int rank);

/// A shape as text, such as "4 x 480 x 640".
std::string shape_text(const std::int64_t* extents, int rank);

/// `upper - lower`. Throws DimensionError if that is negative, LimitError on overflow.
std::int64_t checked_extent(const char* op, int axis, std::int64_t lower, std::int64_t upper);

}  // namespace detail

}  // namespace weft
