// A lock-free hash set of integers, for a search that is given up once it finds too many.
#pragma once

#include <cstdint>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/vector.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/space/atomics.hpp>

namespace weft::detail::stencil {

struct BoundedSet {
  static constexpr std::int32_t vacant = lowest<std::int32_t>;

  std::int32_t* slots;
  std::int32_t* size;
  std::int32_t most;
  std::int64_t capacity;  // a power of two

  [[nodiscard]] WEFT_HOST_DEVICE bool has_overflowed() const { return atomic_read(size) > most; }
  WEFT_HOST_DEVICE void give_up() const { weft::atomic_max(size, most + 1); }

  /// The slot of the member that `matches`, which is `item` if there was none. It may be null once
  /// the set has overflowed.
  WEFT_DETAIL_CALLS_FUNCTOR
  template <class Matches>
  [[nodiscard]] WEFT_HOST_DEVICE std::int32_t* insert(std::int32_t item, std::uint64_t hash,
                                                      const Matches& matches) const {
    for (auto i = static_cast<std::int64_t>(hash >> 32);; ++i) {
      std::int32_t* slot = slots + (i & (capacity - 1));
      std::int32_t member = atomic_read(slot);
      while (member == vacant) {
        if (compare_exchange(slot, member, item)) return weft::atomic_add(size, 1), slot;
      }
      if (matches(member)) return slot;
      if (has_overflowed()) return nullptr;
    }
  }
};

/// Owns a `BoundedSet` of up to `most` members.
template <class Space>
struct BoundedSetStorage {
  BoundedSetStorage(Space space, std::int64_t most)
      : slots(space, ceil_power_of_two(2 * most + 2), uninitialized),
        size(space, 1),
        set{slots.data(), size.data(), static_cast<std::int32_t>(most), slots.size()} {
    fill(slots, BoundedSet::vacant);
  }

  /// Waits.
  [[nodiscard]] bool has_overflowed() const { return fetch(size.view(), 0) > set.most; }

  Vector<std::int32_t, Space> slots;
  Vector<std::int32_t, Space> size;
  BoundedSet set;
};

}  // namespace weft::detail::stencil
