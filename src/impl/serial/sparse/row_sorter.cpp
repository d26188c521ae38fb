#include <weft/impl/serial/sparse/row_sorter.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

#include <weft/impl/serial/simd/dispatch.hpp>
#include <weft/impl/serial/simd/pack.hpp>

namespace weft::detail::serial {
namespace {

/// Ranks the `Packs` packs of keys from `first`, which stay in registers while all keys pass by.
template <class P, int Packs, class Key>
void rank_packs(const Key* keys, int n, int first, Key* ranks) {
  constexpr int width = simd::width_of<P>;
  P own[Packs], lesser[Packs] = {};
  simd::unrolled<Packs>([&](auto p) { own[p] = simd::load<P>(keys + first + p * width); });
  for (int j = 0; j < n; ++j) {
    const P other = simd::splat<P>(keys[j]);
    simd::unrolled<Packs>([&](auto p) { lesser[p] = other < own[p] ? lesser[p] + 1 : lesser[p]; });
  }
  simd::unrolled<Packs>([&](auto p) { simd::store(lesser[p], ranks + first + p * width); });
}

template <class Key>
void rank_any(const Key* keys, int n, Key* ranks) {
  simd::dispatch([=](auto bytes) {
    constexpr int width = bytes / sizeof(Key);
    using P = simd::Pack<Key, width>;
    if (n < width) {
      for (int i = 0; i < n; ++i) {
        Key lesser = 0;
        for (int j = 0; j < n; ++j) lesser += keys[j] < keys[i];
        ranks[i] = lesser;
      }
      return;
    }
    // The last packs may overlap those before, so that none reads past the keys.
    int first = 0;
    for (; first + 4 * width <= n; first += 4 * width) rank_packs<P, 4>(keys, n, first, ranks);
    for (; first + width < n && n >= 2 * width; first += 2 * width)
      rank_packs<P, 2>(keys, n, std::min(first, n - 2 * width), ranks);
    for (; first < n; first += width) rank_packs<P, 1>(keys, n, std::min(first, n - width), ranks);
  });
}

}  // namespace

void rank_keys(const std::int32_t* keys, int n, std::int32_t* ranks) { rank_any(keys, n, ranks); }
void rank_keys(const std::int64_t* keys, int n, std::int64_t* ranks) { rank_any(keys, n, ranks); }

}  // namespace weft::detail::serial
