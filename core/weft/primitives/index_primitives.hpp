// The primitives that take no functor. Each back end compiles them once, for unsigned 32-bit and
// 64-bit integers. Both may allocate, and neither waits.
#pragma once

#include <concepts>
#include <cstdint>

namespace weft::detail {

template <class Space, std::unsigned_integral Key, std::unsigned_integral Payload>
struct RadixSort {
  /// Sorts in place and stably, by the lowest `bits` of each key. `payloads` may be null.
  static void sort(Space space, std::int64_t n, Key* keys, Payload* payloads, int bits);
  /// Sorts out of place, and leaves the inputs unchanged. Here `payloads` must not be null.
  static void sort_into(Space space, std::int64_t n, const Key* keys, const Payload* payloads,
                        Key* sorted_keys, Payload* sorted_payloads, int bits);
};

template <class Space, std::unsigned_integral Count>
struct PrefixSum {
  /// `out` may be `in`.
  static void inclusive(Space space, std::int64_t n, const Count* in, Count* out);
  static void exclusive(Space space, std::int64_t n, const Count* in, Count* out);
};

}  // namespace weft::detail
