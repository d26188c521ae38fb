// The products of a sliced matrix on both host spaces: first the leaves of long rows, and then the
// windows.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <weft/sparse/detail/products.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/impl/generic/sparse/row_updates.hpp>
#include <weft/impl/generic/tuned/sliced/finisher.hpp>
#include <weft/tuned/detail/sliced.hpp>
#include <weft/impl/serial/primitives/loops.hpp>
#include <weft/impl/serial/simd/prefetch.hpp>
#include <weft/space/detail/host_scratch.hpp>
#include <weft/impl/serial/tuned/simd_slices.hpp>
#include <weft/impl/serial/tuned/slice_shares.hpp>

namespace weft::detail {

namespace sliced {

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

/// The sums of a window's short rows, in their order.
template <class T, class Space, class Stored, class X, class V>
void sum_window(const Matrix<Stored>& A, std::int64_t window, const X& x, V* sums) {
  if constexpr (RealVector<X, T, Space>) {
    if (x.stride() == 1)
      return simd::SliceKernels<T, Stored>::sum_window(A, window, x.data(), sums);
  }
  for (std::int64_t slice = window * window_slices; slice < (window + 1) * window_slices; ++slice) {
    V seated[lanes];
    sum_lanes<T>(A, slice, x, seated);
    for (int i = 0; i < lanes; ++i) sums[A.pattern.seats[slice * lanes + i].place] = seated[i];
  }
}

/// Calls `take(window, sums)` with the sums of each window's rows, in their order.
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
      for (std::int64_t i = pattern.longs_before[window]; i < pattern.longs_before[window + 1];
           ++i) {
        sums[pattern.long_rows[i] % window_rows] = serial::tree(
            pattern.first_slots[i], pattern.first_slots[i + 1], Sum<V>{}, ReadFrom{leaf_sums});
      }
    }
    take(window, +sums);
  });
}

}  // namespace sliced

template <HostSpace Space>
struct SlicedKernels<Space> {
  template <class Stored, class T, Finisher<T> Rows>
  static void multiply(const char* /*op*/, const sliced::Matrix<Stored>& A,
                       VectorView<const T, Space> x, const Rows& rows) {
    using V = typename decltype(rows.reducer)::value_type;
    const sliced::Pattern& pattern = A.pattern;
    const HostScratch scratch(rows.reduces ? static_cast<std::size_t>(pattern.windows) * sizeof(V)
                                           : 0);
    V* parts = scratch.as<V>();
    sliced::sum_windows<T, T>(x.space(), A, x, [&](std::int64_t window, T* sums) {
      const std::int64_t first = window * sliced::window_rows;
      const int count = leaf_length(pattern.rows - first);
      if constexpr (requires { rows.update_all(first, count, sums); }) {
        rows.update_all(first, count, sums);
      } else {
        for (int i = 0; i < count; ++i) sums[i] = rows.update(first + i, sums[i]);
      }
      if (!rows.reduces) return;
      const auto term = [&](std::int64_t i) { return rows.term(first + i, sums[i]); };
      parts[window] = pattern.windows == 1 ? serial::reduce(0, count, rows.reducer, term)
                                           : serial::leaves(0, count, rows.reducer, term);
    });
    if (rows.reduces) rows.finish(serial::tree(0, pattern.windows, rows.reducer, ReadFrom{parts}));
  }
};

template <HostSpace Space>
struct SlicedBlockKernels<Space> {
  template <class Stored, class T>
  static void multiply(const sliced::Matrix<Stored>& A, const Spmm<T, Space>& product) {
    using Part = LineOfColumns<T, Space>;
    for (std::int64_t first = 0; first < product.Y.cols(); first += Part::width) {
      const Part part{product, first};
      sliced::sum_windows<T, typename Part::Sums>(
          product.Y.space(), A, part, [&](std::int64_t window, const auto* sums) {
            const std::int64_t row = window * sliced::window_rows;
            for (int i = 0; i < leaf_length(A.pattern.rows - row); ++i) part(row + i, sums[i]);
          });
    }
  }
};

}  // namespace weft::detail
