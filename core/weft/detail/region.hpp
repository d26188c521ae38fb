// The memory that an array occupies, with its element type erased.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <weft/detail/checks.hpp>

namespace weft::detail {

inline constexpr int max_rank = 6;

/// A strided multidimensional array, in bytes.
struct Region {
  struct Axis {
    std::int64_t extent;
    std::int64_t stride_bytes;
  };

  std::byte* data;
  std::int64_t element_bytes;
  int rank;
  std::array<Axis, max_rank> axes;

  [[nodiscard]] std::int64_t bytes() const;
  /// The same shape at `storage` with no gaps, its axes nested as they are here.
  [[nodiscard]] Region packed_at(std::byte* storage) const;
  /// Whether both lay their elements out alike.
  [[nodiscard]] bool has_strides_of(const Region& other) const;
};

inline Region region(const Footprint& run) {
  return {static_cast<std::byte*>(const_cast<void*>(run.data)),
          run.element_bytes,
          1,
          {{{run.size, run.stride_bytes}}}};
}

template <class T>
Region region(T* data, std::int64_t size, std::int64_t stride = 1) {
  return region(footprint(data, size, stride));
}

inline std::size_t rank_of(const Region& region) { return static_cast<std::size_t>(region.rank); }

/// A region's axes, from the smallest stride up.
[[nodiscard]] std::array<std::size_t, max_rank> fastest_first(const Region& region);

/// Whether the two share a byte.
[[nodiscard]] bool overlap(const Region& a, const Region& b);

/// The stride in bytes of the region as a flat vector. Throws ArgumentError if its elements aren't
/// evenly spaced.
[[nodiscard]] std::int64_t even_spacing(const Region& region);

}  // namespace weft::detail
