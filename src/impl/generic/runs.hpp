// Groups consecutive indices into runs, such as those of equal keys.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/dense/vector.hpp>
#include <weft/impl/generic/backend.hpp>
#include <weft/impl/generic/find.hpp>
#include <weft/impl/generic/index_primitives.hpp>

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

/// The first `i` below `n` at which `reached(i)` turns true for good, or `n`.
template <class Test>
WEFT_HOST_DEVICE std::int64_t partition_point(std::int64_t n, const Test& reached) {
  std::int64_t low = 0;
  while (low < n) {
    const std::int64_t middle = low + (n - low) / 2;
    if (reached(middle)) {
      n = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace weft::detail
