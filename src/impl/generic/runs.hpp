// Index work that set-up code shares: runs, offsets and orders.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/dense/vector.hpp>
#include <weft/impl/generic/backend.hpp>
#include <weft/impl/generic/find.hpp>
#include <weft/impl/generic/index_primitives.hpp>
#include <weft/impl/generic/search.hpp>

namespace weft::detail {

/// Where each run begins, and then `n`. Index 0 begins one, and so does any other `i` for which
/// `begins_run(i)`. Allocates and waits.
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

/// Lays `n` items of `size(i)` end to end. Allocates and waits.
template <class Space, class Size>
Offsets<Space> offsets_from(const char* name, Space space, std::int64_t n, Size size) {
  Vector<std::int64_t, Space> offsets(space, n + 1, uninitialized);
  auto* sizes = reinterpret_cast<std::uint64_t*>(offsets.data());
  Backend<Space>::for_each(
      name, space, n + 1,
      WEFT_LAMBDA(std::int64_t i) { sizes[i] = i < n ? static_cast<std::uint64_t>(size(i)) : 0; });
  PrefixSum<Space, std::uint64_t>::exclusive(space, n + 1, sizes, sizes);
  const std::int64_t total = fetch(offsets.view(), n);
  return {std::move(offsets), total};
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

}  // namespace weft::detail
