// Protects a segmented reduction from invalid offsets, which would make it read out of bounds. The
// host can't check a device's offsets without a wait. So a kernel checks them first and reports a
// deferred error, and the reduction then falls back on segments of equal length.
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
  int* invalid_flag;

  WEFT_HOST_DEVICE void operator()(std::int64_t i) const {
    if (!is_bad_offset(segments.offsets, i, 0, segments.values)) return;
    if (atomic_max(invalid_flag, 1) == 0)
      segments.errors.report({BadInput::Kind::offset, i, segments.offsets[i], segments.values});
  }
};

/// Queues the check if `segments` need it. `invalid_flag` is in scratch memory, which must last
/// until the reduction ends.
template <class Space, Segments S>
void guard_offsets([[maybe_unused]] const char* name, [[maybe_unused]] Space space,
                   [[maybe_unused]] S& segments, [[maybe_unused]] int* invalid_flag) {
  if constexpr (std::same_as<S, AnySegments>) {
    if (!needs_guard(segments)) return;
    Backend<Space>::template map<int>(name, space, 1, Constant<int>{0},
                                      WriteTo<int*>{invalid_flag});
    Backend<Space>::for_each(name, space, segments.count + 1, CheckOffset{segments, invalid_flag});
    segments.length = div_up(segments.values, segments.count);
    segments.invalid_flag = invalid_flag;
  }
}

}  // namespace weft::detail
