// SIMD packs, over the vector extensions of GCC and Clang. Only the library's own files may include
// this: they are compiled with contraction off, so `a + b * c` rounds twice.
#pragma once

#include <cstring>
#include <type_traits>
#include <utility>

#include <weft/primitives/order.hpp>

namespace weft::detail::simd {

template <class T, int Width>
struct PackOf {
  using type [[gnu::vector_size(Width * sizeof(T))]] = T;
};
template <class T, int Width>
using Pack = typename PackOf<T, Width>::type;

template <class P>
using ItemOf = std::remove_cvref_t<decltype(P{}[0])>;
template <class P>
inline constexpr int width_of = sizeof(P) / sizeof(ItemOf<P>);

/// `body(i)` for each `i` below `Count`, as a constant, so that arrays of packs stay in registers.
template <int Count, class Body>
void unrolled(const Body& body) {
  [&]<int... I>(std::integer_sequence<int, I...>) {
    (body(std::integral_constant<int, I>{}), ...);
  }(std::make_integer_sequence<int, Count>{});
}

/// The pack of `item(0)`, `item(1)`, and so on.
template <class P, class Item>
P pack_of(const Item& item) {
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    return P{static_cast<ItemOf<P>>(item(I))...};
  }(std::make_integer_sequence<int, width_of<P>>{});
}

/// An unaligned load, which widens items of a narrower type.
template <class P, class T>
P load(const T* from) {
  if constexpr (std::is_same_v<T, ItemOf<P>>) {
    P pack;
    std::memcpy(&pack, from, sizeof(P));
    return pack;
  } else {
    return pack_of<P>([=](int i) { return from[i]; });
  }
}

template <class P, class T>
void store(P pack, T* to) {
  std::memcpy(to, &pack, sizeof(P));
}

/// Broadcasts `item` by a shuffle, since GCC otherwise fills the pack item by item in an inlined
/// function. The shuffle takes a whole pack: a narrower one is widened through the stack, which
/// stalls the load.
template <class P, class T>
P splat(T item) {
  P first{};
  first[0] = item;
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    return __builtin_shufflevector(first, first, (0 * I)...);
  }(std::make_integer_sequence<int, width_of<P>>{});
}

template <class P, class T, class Index>
P gather(const T* items, const Index* indices) {
  return pack_of<P>([=](int i) { return items[indices[i]]; });
}

/// For a pack of integers.
template <class P>
bool is_zero(P pack) {
  constexpr P zero{};
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding
  return std::memcmp(&pack, &zero, sizeof(P)) == 0;
}

/// The pack of `pack[indices[i]]`.
template <class P, class Indices>
P permute(P pack, Indices indices) {
#ifdef __clang__
  return pack_of<P>([=](int i) { return pack[indices[i]]; });
#else
  return __builtin_shuffle(pack, indices);
#endif
}

template <class P>
P swap_neighbours(P pack) {
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    return __builtin_shufflevector(pack, pack, (I ^ 1)...);
  }(std::make_integer_sequence<int, width_of<P>>{});
}

/// The sums of neighbours: those of `a`, and then those of `b`.
template <class P>
P add_neighbours(P a, P b) {
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    return __builtin_shufflevector(a, b, (2 * I)...) +
           __builtin_shufflevector(a, b, (2 * I + 1)...);
  }(std::make_integer_sequence<int, width_of<P>>{});
}

/// The sums of the lanes of order.hpp, `Width` to a pack.
template <class T, int Width, int Lanes = lanes>
struct LaneSums {
  static constexpr int count = Lanes / Width;
  Pack<T, Width> packs[count]{};

  void store_to(T* sums) const {
#pragma GCC unroll 16
    for (int p = 0; p < count; ++p) store(packs[p], sums + p * Width);
  }

  /// Reduces the lanes as a tree. A sum that starts from +0 is never -0, so a lane that got no
  /// value changes nothing.
  [[nodiscard]] T total() const {
    auto sums = join<0, count>();
    for (int left = Width; left > 1; left /= 2) sums = add_neighbours(sums, sums);
    return sums[0];
  }

 private:
  template <int First, int Count>
  [[nodiscard]] Pack<T, Width> join() const {
    if constexpr (Count == 1) {
      return packs[First];
    } else {
      return add_neighbours(join<First, Count / 2>(), join<First + Count / 2, Count / 2>());
    }
  }
};

}  // namespace weft::detail::simd
