// A stable counting sort on the host, which moves each item once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include <weft/dense/vector.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail::serial {

/// Each thread counts, and later moves, one part of the items. `Position` can count them all.
template <class Position, class Space>
class CountingSort {
 public:
  /// `key_of(i)` is below `keys`, or is negative for an item to leave out.
  template <class KeyOf>
  CountingSort(const char* op, Space space, std::int64_t items, std::int64_t keys, KeyOf key_of)
      : op_(op),
        items_(items),
        keys_(keys),
        // Each part has a count for every key, and all those take no more room than the items.
        parts_(std::clamp<std::int64_t>(std::min(items / grain, 1 + 2 * items / (keys + 1)), 1,
                                        Backend<Space>::threads(space))),
        offsets_(space, keys + 1),
        others_(space, (parts_ - 1) * keys) {
    each_part([&](std::int64_t begin, std::int64_t end, Position* counts) {
      const KeyOf own = key_of;
      for (std::int64_t i = begin; i < end; ++i) {
        if (const std::int64_t key = own(i); key >= 0) ++counts[key];
      }
    });
    Position *last = cursors(parts_ - 1), *others = others_.data(), placed = 0;
    for (std::int64_t key = 0; key < keys; ++key) {
      for (std::int64_t part = 0; part + 1 < parts_; ++part)
        placed += std::exchange(others[part * keys + key], placed);
      placed += std::exchange(last[key], placed);
    }
  }

  /// Calls `move(begin, end, next)` for each part. It must take those items in order, and put each
  /// at `next[key]++`. Returns where the items of each key begin, and their end.
  template <class Move>
  Vector<Position, Space> scatter(const Move& move) && {
    each_part(move);
    return std::move(offsets_);
  }

 private:
  static constexpr std::int64_t grain = 16384;

  /// The last part's cursors end where the next key begins, so they become the offsets.
  Position* cursors(std::int64_t part) {
    return part + 1 == parts_ ? offsets_.data() + 1 : others_.data() + part * keys_;
  }

  template <class Body>
  void each_part(const Body& body) {
    const std::int64_t size = div_up(items_, parts_);
    Backend<Space>::for_each(op_, offsets_.space(), parts_, [&](std::int64_t part) {
      body(std::min(items_, part * size), std::min(items_, (part + 1) * size), cursors(part));
    });
  }

  const char* op_;
  std::int64_t items_;
  std::int64_t keys_;
  std::int64_t parts_;
  Vector<Position, Space> offsets_;
  Vector<Position, Space> others_;
};

}  // namespace weft::detail::serial
