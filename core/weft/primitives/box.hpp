// Loops over a box, which is a multidimensional range of indices. The last axis runs fastest.
#pragma once

#include <cstdint>

#include <weft/macros.hpp>
#include <weft/space/indices.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail {

// The grain for a body that only moves or scales an element.
inline constexpr std::int64_t light_box_grain = 8192;

template <int Rank>
WEFT_HOST_DEVICE std::int64_t offset_of(const Indices<Rank>& index, const Indices<Rank>& strides) {
  std::int64_t offset = 0;
  WEFT_DETAIL_UNROLL
  for (int axis = 0; axis < Rank; ++axis) offset += index[axis] * strides[axis];
  return offset;
}

/// The multidimensional index of the flat `position` in `extents`, in `Unsigned` arithmetic.
template <class Unsigned, int Rank>
WEFT_HOST_DEVICE Indices<Rank> unflatten(std::int64_t position, const Indices<Rank>& extents) {
  Indices<Rank> index{};
  auto rest = static_cast<Unsigned>(position);
  WEFT_DETAIL_UNROLL
  for (int axis = Rank - 1; axis > 0; --axis) {
    const auto extent = static_cast<Unsigned>(extents[axis]);
    index[axis] = static_cast<std::int64_t>(rest % extent);
    rest /= extent;
  }
  index[0] = static_cast<std::int64_t>(rest);
  return index;
}

template <int Rank, class Body>
struct VisitFlattened {
  Indices<Rank> extents;
  bool fits_32_bits;  // a GPU divides 32-bit integers several times faster
  Body body;

  WEFT_HOST_DEVICE void operator()(std::int64_t position) const {
    body(fits_32_bits ? unflatten<std::uint32_t>(position, extents)
                      : unflatten<std::uint64_t>(position, extents));
  }
};

}  // namespace weft::detail
