// Divides the slices among the threads of a product, and places their memory to match by
// first touch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include <weft/dense/vector.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::sliced {

/// Calls `body(i)` for `count` groups of `group` slices each, from `first` on. Each thread gets an
/// equal share of the stored values and rows.
template <class Space, class Body>
void for_each_balanced(Space space, const Header* first, std::int64_t count, int group,
                       const Body& body) {
  if (count == 0) return;
  const auto work_before = [&](std::int64_t i) {
    return first[i * group].values - first->values + i * group * lanes;
  };
  const auto group_at = [&](std::int64_t work) {
    return partition_point(count, [&](std::int64_t i) { return work_before(i) >= work; });
  };
  Backend<Space>::for_ranges(
      space, work_before(count - 1) + 1, 4096, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t i = group_at(begin), last = group_at(end); i < last; ++i) body(i);
      });
}

template <class Space, class Body>
void for_each_window(Space space, const Pattern& pattern, const Body& body) {
  for_each_balanced(space, pattern.headers, pattern.windows, window_slices, body);
}

template <class Space, class Body>
void for_each_leaf(Space space, const Pattern& pattern, const Body& body) {
  for_each_balanced(space, pattern.headers + pattern.row_slices(), pattern.leaf_count, 1, body);
}

/// Calls `touch(begin, end)` over an array of `size` elements, each range on the thread that will
/// multiply it. `start(slice)` is the index of a slice's first element.
template <class Space, class Start, class Touch>
void first_touch(Space space, const Pattern& pattern, std::int64_t size, const Start& start,
                 const Touch& touch) {
  const auto touch_slices = [&](std::int64_t first, std::int64_t count) {
    const std::int64_t end = first + count;
    touch(min(start(first), size), end == pattern.slices() ? size : min(start(end), size));
  };
  for_each_window(space, pattern, [&](std::int64_t window) {
    touch_slices(window * window_slices, window_slices);
  });
  for_each_leaf(space, pattern,
                [&](std::int64_t leaf) { touch_slices(pattern.row_slices() + leaf, 1); });
}

/// Copies the large arrays of a `PatternStorage` to the NUMA nodes of the threads that read them.
/// Call it after `place_values`, since the threads' shares depend on the values' offsets.
template <class Storage>
void move_near_threads(Storage& storage) {
  const auto space = storage.space();
  if (Backend<decltype(storage.space())>::threads(space) == 1) return;
  const auto move = [&]<class Array>(Array& array, const auto& start) {
    Array moved(space, array.size(), uninitialized);
    first_touch(space, storage.view(), array.size(), start,
                [&](std::int64_t begin, std::int64_t end) {
                  std::copy(array.data() + begin, array.data() + end, moved.data() + begin);
                });
    array = std::move(moved);
  };
  move(storage.codes, [&](std::int64_t slice) { return storage.headers[slice].codes; });
  move(storage.lane_rows, [](std::int64_t slice) { return slice * lanes; });
  move(storage.headers, [](std::int64_t slice) { return slice; });
}

}  // namespace weft::detail::sliced
