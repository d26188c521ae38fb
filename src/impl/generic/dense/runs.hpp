// Helpers for set-up code: runs of equal keys, offsets from sizes, and sorting permutations.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/dense/vector.hpp>
#include <weft/detail/search.hpp>
#include <weft/impl/generic/dense/find.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/primitives/index_primitives.hpp>

namespace weft::detail {

/// Where each run begins, followed by `n`. Index 0 begins a run, and so does any other `i` for
/// which `begins_run(i)`. Allocates and waits.
template <class Offset, class Space, class Test>
Vector<Offset, Space> find_runs(const char* name, Space space, std::int64_t n, Test begins_run) {
  if (n == 0) return Vector<Offset, Space>(space, 1);
  using Count = std::make_unsigned_t<Offset>;
  Vector<Count, Space> counted(space, n, uninitialized);
  Count* runs_so_far = counted.data();
  assign(
      name, counted.view(), WEFT_LAMBDA(std::int64_t i) { return Count{i == 0 || begins_run(i)}; });
  PrefixSum<Space, Count>::inclusive(space, n, runs_so_far, runs_so_far);

  const auto runs = static_cast<std::int64_t>(fetch(counted.view(), n - 1));
  Vector<Offset, Space> result(space, runs + 1, uninitialized);
  Offset* starts = result.data();
  Backend<Space>::for_each(
      name, space, n, WEFT_LAMBDA(std::int64_t i) {
        if (i == 0 || runs_so_far[i] != runs_so_far[i - 1]) {
          starts[runs_so_far[i] - 1] = static_cast<Offset>(i);
        }
        if (i == n - 1) starts[runs] = static_cast<Offset>(n);
      });
  return result;
}

template <class Space>
struct Offsets {
  Vector<std::int64_t, Space> starts;  // of each item, and one past the last
  std::int64_t total;
};

/// Turns sizes into offsets by an exclusive scan. `sizes` has one spare element at its end. Waits.
template <class Space>
Offsets<Space> offsets_in_place(Vector<std::int64_t, Space> sizes) {
  auto* counts = reinterpret_cast<std::uint64_t*>(sizes.data());
  PrefixSum<Space, std::uint64_t>::exclusive(sizes.space(), sizes.size(), counts, counts);
  const std::int64_t total = fetch(sizes.view(), sizes.size() - 1);
  return {std::move(sizes), total};
}

/// The offsets of `n` items whose sizes are `size(i)`. Waits.
template <class Space, class Size>
Offsets<Space> offsets_from(const char* name, Space space, std::int64_t n, Size size) {
  Vector<std::int64_t, Space> storage(space, n + 1, uninitialized);
  std::int64_t* sizes = storage.data();
  Backend<Space>::for_each(
      name, space, n + 1,
      WEFT_LAMBDA(std::int64_t i) { sizes[i] = i < n ? static_cast<std::int64_t>(size(i)) : 0; });
  return offsets_in_place(std::move(storage));
}

/// Sorts `keys` stably by their lowest `bits`, and returns where each came from. Allocates.
template <class Position, class Key, class Space>
Vector<Position, Space> sorting_order(const char* name, VectorView<Key, Space> keys, int bits) {
  using Payload = std::make_unsigned_t<Position>;
  Vector<Position, Space> order(keys.space(), keys.size(), uninitialized);
  assign(name, order.view(), WEFT_LAMBDA(std::int64_t i) { return static_cast<Position>(i); });
  RadixSort<Space, Key, Payload>::sort(keys.space(), keys.size(), keys.data(),
                                       reinterpret_cast<Payload*>(order.data()), bits);
  return order;
}

/// The same for `indices` below `bound`, out of place: the sorted indices go to `sorted`.
template <class Position, class Index, class Space>
Vector<Position, Space> sorting_order(const char* name, const Index* indices, std::int64_t bound,
                                      VectorView<Index, Space> sorted) {
  using Key = std::make_unsigned_t<Index>;
  using Payload = std::make_unsigned_t<Position>;
  const Space space = sorted.space();
  Vector<Payload, Space> places(space, sorted.size(), uninitialized);
  assign(name, places.view(), WEFT_LAMBDA(std::int64_t i) { return static_cast<Payload>(i); });
  Vector<Position, Space> order(space, sorted.size(), uninitialized);
  RadixSort<Space, Key, Payload>::sort_into(
      space, sorted.size(), reinterpret_cast<const Key*>(indices), places.data(),
      reinterpret_cast<Key*>(sorted.data()), reinterpret_cast<Payload*>(order.data()),
      static_cast<int>(std::bit_width(static_cast<Key>(max(bound - 1, 1)))));
  return order;
}

}  // namespace weft::detail
