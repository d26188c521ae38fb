// Binary searches that also run on a device.
#pragma once

#include <cstdint>

#include <weft/macros.hpp>

namespace weft::detail {

/// The first `i` below `n` for which `reached(i)` is true, or `n`. Once true, it must stay true.
WEFT_DETAIL_CALLS_FUNCTOR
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

/// The first index in `[begin, end)` at which `sorted` is at least `key`, or `end`.
template <class Array>
WEFT_HOST_DEVICE std::int64_t lower_bound(const Array& sorted, std::int64_t begin, std::int64_t end,
                                          std::int64_t key) {
  return begin +
         partition_point(end - begin, [&](std::int64_t i) { return sorted[begin + i] >= key; });
}

/// The index of entry (row, column) in a canonical CSR pattern, or -1.
template <class Pattern>
WEFT_HOST_DEVICE std::int64_t index_of_entry(const Pattern& A, std::int64_t row,
                                             std::int64_t column) {
  const std::int64_t k = lower_bound(A.columns, A.offsets[row], A.offsets[row + 1], column);
  return k < A.offsets[row + 1] && A.columns[k] == column ? k : -1;
}

}  // namespace weft::detail
