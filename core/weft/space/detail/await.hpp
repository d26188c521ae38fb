#pragma once

#include <weft/detail/slot.hpp>
#include <weft/space/space.hpp>

namespace weft::detail {

/// Calls `queue(T* result)`, which queues work on `space` that writes `*result`. Waits, and returns
/// that value.
template <class T, ExecutionSpace Space, class Queue>
[[nodiscard]] T await([[maybe_unused]] Space space, Queue queue) {
  Slot<T> result;
  if constexpr (HostSpace<Space>) {
    queue(&result.value);
  } else {
    using PinnedResult = typename Memory<Space>::PinnedResult;
    static_assert(sizeof(T) <= PinnedResult::bytes,
                  "weft: a reduction's value has 4096 bytes at most");
    const PinnedResult pinned(space);
    queue(static_cast<T*>(pinned.data()));
    pinned.collect(space, &result.value, sizeof(T));
  }
  return result.value;
}

}  // namespace weft::detail
