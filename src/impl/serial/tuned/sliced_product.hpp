// The products of a sliced matrix on both host spaces. They sum the leaves of the long rows first,
// and then the windows.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <weft/impl/generic/sparse/row_updates.hpp>
#include <weft/impl/generic/tuned/sliced/finisher.hpp>
#include <weft/impl/serial/primitives/loops.hpp>
#include <weft/impl/serial/simd/prefetch.hpp>
#include <weft/impl/serial/tuned/simd_slices.hpp>
#include <weft/impl/serial/tuned/slice_shares.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/detail/host_scratch.hpp>
#include <weft/sparse/detail/products.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::sliced {

template <class T, class Stored, class X, class V>
void sum_lanes(const Matrix<Stored>& A, std::int64_t slice, const X& x, V* sums) {
  for (int lane = 0; lane < lanes; ++lane) sums[lane] = sum_lane<T, V>(A, slice, lane, x);
}

/// Whether `X` is a vector that has SIMD kernels, when it is contiguous.
template <class X, class T, class Space>
concept RealVector = Real<T> && std::same_as<X, VectorView<const T, Space>>;

template <class T, class V, class Space, class Stored, class X>
V sum_leaf(const Matrix<Stored>& A, std::int64_t leaf, const X& x) {
  if constexpr (RealVector<X, T, Space>) {
    if (x.stride() == 1) return simd::SliceKernels<T, Stored>::sum_leaf(A, leaf, x.data());
  }
  V sums[lanes];
  sum_lanes<T>(A, A.pattern.row_slices() + leaf, x, sums);
  return serial::tree(0, lanes, Sum<V>{}, ReadFrom{+sums});
}

/// Writes the sums of a window's short rows, in row order.
template <class T, class Space, class Stored, class X, class V>
void sum_window(const Matrix<Stored>& A, std::int64_t window, const X& x, V* sums) {
  if constexpr (RealVector<X, T, Space>) {
    if (x.stride() == 1)
      return simd::SliceKernels<T, Stored>::sum_window(A, window, x.data(), sums);
  }
  for (std::int64_t slice = window * window_slices; slice < (window + 1) * window_slices; ++slice) {
    V by_lane[lanes];
    sum_lanes<T>(A, slice, x, by_lane);
    for (int i = 0; i < lanes; ++i) sums[A.pattern.lane_rows[slice * lanes + i].place] = by_lane[i];
  }
}

/// Calls `take(window, sums)` with the sums of each window's rows, in row order.
template <class T, class V, class Space, class Stored, class X, class Take>
void sum_windows(Space space, const Matrix<Stored>& A, const X& x, const Take& take) {
  const Pattern& pattern = A.pattern;
  const HostScratch scratch(static_cast<std::size_t>(pattern.leaf_count) * sizeof(V));
  V* leaf_sums = scratch.as<V>();
  for_each_leaf(space, pattern, [&](std::int64_t leaf) {
    leaf_sums[pattern.leaves[leaf].slot] = sum_leaf<T, V, Space>(A, leaf, x);
  });

  for_each_window(space, pattern, [&](std::int64_t window) {
    alignas(cache_line) V sums[window_rows];
    sum_window<T, Space>(A, window, x, +sums);
    if (pattern.long_count > 0) {
      for (std::int64_t i = pattern.long_rows_before[window];
           i < pattern.long_rows_before[window + 1]; ++i) {
        sums[pattern.long_rows[i] % window_rows] = serial::tree(
            pattern.first_slots[i], pattern.first_slots[i + 1], Sum<V>{}, ReadFrom{leaf_sums});
      }
    }
    take(window, +sums);
  });
}

}  // namespace weft::detail::sliced
