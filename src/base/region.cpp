#include <weft/detail/region.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace weft::detail {

std::array<std::size_t, max_rank> fastest_first(const Region& region) {
  std::array<std::size_t, max_rank> order{};
  for (std::size_t axis = 0; axis < rank_of(region); ++axis) {
    std::size_t place = axis;
    for (; place > 0 && region.axes[order[place - 1]].stride_bytes > region.axes[axis].stride_bytes;
         --place) {
      order[place] = order[place - 1];
    }
    order[place] = axis;
  }
  return order;
}

std::int64_t Region::bytes() const {
  std::int64_t total = element_bytes;
  for (std::size_t axis = 0; axis < rank_of(*this); ++axis) {
    if (axes[axis].extent == 0) return 0;
  }
  for (std::size_t axis = 0; axis < rank_of(*this); ++axis) total *= axes[axis].extent;
  return total;
}

Region Region::packed_at(std::byte* storage) const {
  Region packed = *this;
  packed.data = storage;
  const auto order = fastest_first(*this);
  std::int64_t stride = element_bytes;
  for (std::size_t i = 0; i < rank_of(*this); ++i) {
    packed.axes[order[i]].stride_bytes = stride;
    stride *= axes[order[i]].extent;
  }
  return packed;
}

bool Region::has_strides_of(const Region& other) const {
  return std::equal(axes.begin(), axes.begin() + rank, other.axes.begin(), [](Axis a, Axis b) {
    return a.extent == 1 || a.stride_bytes == b.stride_bytes;
  });
}

std::int64_t even_spacing(const Region& region) {
  if (region.bytes() == 0) return region.element_bytes;
  std::int64_t spacing = 0;
  std::int64_t next = 0;
  const auto order = fastest_first(region);
  for (std::size_t i = 0; i < rank_of(region); ++i) {
    const auto [extent, stride] = region.axes[order[i]];
    if (extent == 1) continue;
    if (spacing == 0) spacing = next = stride;
    if (stride != next) {
      fail<ArgumentError>("flat: the elements aren't evenly spaced; pack them with copy_to first");
    }
    next *= extent;
  }
  return spacing == 0 ? region.element_bytes : spacing;
}

}  // namespace weft::detail
