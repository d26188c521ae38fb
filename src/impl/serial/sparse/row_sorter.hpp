// Sorts the columns of one row at a time.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <type_traits>

#include <weft/primitives/index_primitives.hpp>
#include <weft/space/detail/buffer.hpp>
#include <weft/space/serial.hpp>

namespace weft::detail::serial {

/// One thread's work space, which grows on demand and then loses its contents.
template <class T>
class GrowingArray {
 public:
  T* with_room(std::int64_t size) {
    if (size > buffer_.size()) {
      const std::int64_t grown = std::max(size, buffer_.size() / 2 * 3);
      buffer_ = Buffer<T, Serial>(Serial{});
      buffer_ = {"a row's work space", Serial{}, grown};
    }
    return buffer_.data();
  }

 private:
  Buffer<T, Serial> buffer_{Serial{}};
};

/// Comparing all pairs of keys with SIMD has no branch to mispredict. Up to this many, it beats any
/// sort that does less work.
inline constexpr int most_ranked = 256;

/// ranks[i] = how many of the `n` keys are less than keys[i]. `ranks` has room for `most_ranked`.
void rank_keys(const std::int32_t* keys, int n, std::int32_t* ranks);
void rank_keys(const std::int64_t* keys, int n, std::int64_t* ranks);

template <class Index>
class RowSorter {
 public:
  /// Calls `move(i, place)` with the place of each `columns[i]` after a stable sort.
  template <bool MayRepeat, class Move>
  void sort(const Index* columns, std::int64_t n, const Move& move) {
    if (n > most_ranked) {
      const std::uint64_t* order = radix_order(columns, n);
      for (std::int64_t place = 0; place < n; ++place)
        move(static_cast<std::int64_t>(order[place]), place);
      return;
    }
    Index* ranks = ranks_.data();
    rank_keys(columns, static_cast<int>(n), ranks);
    if constexpr (MayRepeat) {
      std::array<Index, most_ranked> next;
      std::iota(next.begin(), next.begin() + n, 0);
      for (std::int64_t i = 0; i < n; ++i) move(i, next[static_cast<std::size_t>(ranks[i])]++);
    } else {
      for (std::int64_t i = 0; i < n; ++i) move(i, ranks[i]);
    }
  }

 private:
  using Key = std::make_unsigned_t<Index>;

  const std::uint64_t* radix_order(const Index* columns, std::int64_t n) {
    Index least = columns[0], most = columns[0];
    for (std::int64_t i = 0; i < n; ++i) {
      least = std::min(least, columns[i]);
      most = std::max(most, columns[i]);
    }
    Key* keys = keys_.with_room(n);
    std::uint64_t* order = order_.with_room(n);
    for (std::int64_t i = 0; i < n; ++i) keys[i] = static_cast<Key>(columns[i] - least);
    std::iota(order, order + n, 0);
    RadixSort<Serial, Key, std::uint64_t>::sort(
        {}, n, keys, order, static_cast<int>(std::bit_width(static_cast<Key>(most - least))));
    return order;
  }

  alignas(64) std::array<Index, most_ranked> ranks_{};
  GrowingArray<Key> keys_;
  GrowingArray<std::uint64_t> order_;
};

}  // namespace weft::detail::serial
