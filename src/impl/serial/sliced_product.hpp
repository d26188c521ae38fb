// The products of a sliced matrix on both host spaces: first the leaves of long rows, and then the
// windows.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/detail/products.hpp>
#include <weft/impl/generic/backend.hpp>
#include <weft/impl/generic/row_updates.hpp>
#include <weft/impl/generic/sliced/kernels.hpp>
#include <weft/impl/generic/sliced/layout.hpp>
#include <weft/impl/serial/loops.hpp>
#include <weft/impl/serial/scratch.hpp>

namespace weft::detail {

namespace sliced {

/// The sum of each lane of a slice, with `x[column]` for its element of x.
template <class T, class Stored, class X, class V>
void sum_lanes(const Matrix<Stored>& A, std::int64_t slice, const X& x, V* sums) {
  const Header header = A.pattern.headers[slice];
  for (int lane = 0; lane < lanes; ++lane) {
    V sum{};
    walk_lane(A.pattern, header, slice, lane, [&](int /*step*/, int code, int value) {
      sum = add(sum,
                mul(T(A.values[header.values + value]), x[A.pattern.column(header, lane, code)]));
    });
    sums[lane] = sum;
  }
}

/// Calls `body(i)` for `count` groups of `group` slices from `first` on. Threads get equal shares
/// of what is stored.
template <class Space, class Body>
void share_out(Space space, const Header* first, std::int64_t count, int group, const Body& body) {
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

/// Calls `take(window, sums)` with the sums of each window's rows, in their order.
template <class T, class V, class Space, class Stored, class X, class Take>
void sum_windows(Space space, const Matrix<Stored>& A, const X& x, const Take& take) {
  const Pattern& pattern = A.pattern;
  const HostScratch scratch(static_cast<std::size_t>(pattern.leaf_count) * sizeof(V));
  V* leaf_sums = scratch.as<V>();
  share_out(
      space, pattern.headers + pattern.row_slices(), pattern.leaf_count, 1, [&](std::int64_t leaf) {
        V sums[lanes];
        sum_lanes<T>(A, pattern.row_slices() + leaf, x, sums);
        leaf_sums[pattern.leaves[leaf].slot] = serial::tree(0, lanes, Sum<V>{}, ReadFrom{+sums});
      });

  share_out(space, pattern.headers, pattern.windows, window_slices, [&](std::int64_t window) {
    V seated[window_rows];
    V sums[window_rows];
    for (int i = 0; i < window_slices; ++i)
      sum_lanes<T>(A, window * window_slices + i, x, seated + i * lanes);
    for (int i = 0; i < window_rows; ++i)
      sums[pattern.seats[window * window_rows + i].place] = seated[i];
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
      for (int i = 0; i < count; ++i) sums[i] = rows.update(first + i, sums[i]);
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
    // A pass takes a cache line of a row-major X from each gather.
    constexpr int width = 64 / static_cast<int>(sizeof(T));
    using Part = Columns<T, width, Space>;
    for (std::int64_t first = 0; first < product.Y.cols(); first += width) {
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
