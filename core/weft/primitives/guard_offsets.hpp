// A reduction by offsets that don't rise would leave its arrays, and a device can't refuse them
// without a wait. So a kernel before it reports them, and it then takes equal segments instead.
#pragma once

#include <concepts>
#include <cstdint>

#include <weft/primitives/backend.hpp>
#include <weft/primitives/segments.hpp>
#include <weft/space/atomics.hpp>
#include <weft/space/detail/deferred_error.hpp>

namespace weft::detail {

template <Segments S>
bool needs_guard([[maybe_unused]] const S& segments) {
  if constexpr (std::same_as<S, AnySegments>) {
    return segments.errors.error != nullptr;
  } else {
    return false;
  }
}

struct CheckOffset {
  AnySegments segments;
  int* refused;

  WEFT_HOST_DEVICE void operator()(std::int64_t i) const {
    if (!breaks_rise(segments.offsets, i, 0, segments.values)) return;
    if (atomic_max(refused, 1) == 0)
      segments.errors.report({BadInput::Kind::offset, i, segments.offsets[i], segments.values});
  }
};

/// Queues the check if `segments` need it. `refused` is scratch memory that lasts for the
/// reduction.
template <class Space, Segments S>
void guard_offsets([[maybe_unused]] const char* name, [[maybe_unused]] Space space,
                   [[maybe_unused]] S& segments, [[maybe_unused]] int* refused) {
  if constexpr (std::same_as<S, AnySegments>) {
    if (!needs_guard(segments)) return;
    Backend<Space>::template map<int>(name, space, 1, Constant<int>{0}, WriteTo<int*>{refused});
    Backend<Space>::for_each(name, space, segments.count + 1, CheckOffset{segments, refused});
    segments.length = div_up(segments.values, segments.count);
    segments.refused = refused;
  }
}

}  // namespace weft::detail
