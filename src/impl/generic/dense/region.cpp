#include <weft/dense/detail/copy_region.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <weft/impl/generic/dense/region.hpp>

namespace weft::detail {
namespace {

std::size_t rank_of(const Region& region) { return static_cast<std::size_t>(region.rank); }

/// A region's axes, from the smallest stride up.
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

}  // namespace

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

Region broadcast(const void* element, const Region& like) {
  Region repeated = like;
  repeated.data = static_cast<std::byte*>(const_cast<void*>(element));
  for (Region::Axis& axis : repeated.axes) axis.stride_bytes = 0;
  return repeated;
}

CopyPlan plan_copy(const Region& from, const Region& to, std::int64_t widest) {
  struct Axis {
    std::int64_t extent, from_stride, to_stride;
  };
  // Fastest first, in bytes. An axis that continues the one before it in both regions merges with
  // it.
  std::array<Axis, CopyPlan::max_axes> axes{{{to.element_bytes, 1, 1}}};
  std::size_t rank = 1;
  const auto order = fastest_first(to);
  for (std::size_t i = 0; i < rank_of(to); ++i) {
    const Axis next{to.axes[order[i]].extent, from.axes[order[i]].stride_bytes,
                    to.axes[order[i]].stride_bytes};
    Axis& last = axes[rank - 1];
    if (next.extent == 1 || (next.from_stride == last.from_stride * last.extent &&
                             next.to_stride == last.to_stride * last.extent)) {
      last.extent *= next.extent;
    } else {
      axes[rank++] = next;
    }
  }

  std::int64_t bits = widest | axes[0].extent | reinterpret_cast<std::intptr_t>(from.data) |
                      reinterpret_cast<std::intptr_t>(to.data);
  for (std::size_t i = 1; i < rank; ++i) bits |= axes[i].from_stride | axes[i].to_stride;
  const std::int64_t word = bits & -bits;
  axes[0] = {axes[0].extent / word, word, word};

  CopyPlan plan{.word_bytes = word, .rank = 0, .extents = {}, .from_strides = {}, .to_strides = {}};
  std::ranges::fill(plan.extents.at, 1);
  for (std::size_t i = axes[0].extent == 1 && rank > 1 ? 1 : 0; i < rank; ++i) {
    const int place = CopyPlan::max_axes - ++plan.rank;
    plan.extents[place] = axes[i].extent;
    plan.from_strides[place] = axes[i].from_stride / word;
    plan.to_strides[place] = axes[i].to_stride / word;
  }
  return plan;
}

}  // namespace weft::detail
