#include <weft/impl/generic/dense/region.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace weft::detail {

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
  // The axes, fastest first and with strides in bytes. An axis merges into the previous one if it
  // continues it without a gap in both regions.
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
