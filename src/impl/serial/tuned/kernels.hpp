// The tuned module's kernels and tuning choices on both host spaces.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <weft/impl/generic/tuned/kernels.hpp>
#include <weft/impl/serial/sparse/row_update.hpp>
#include <weft/impl/serial/tuned/sliced_product.hpp>

namespace weft::detail {

/// Computes a 2-norm from the unscaled sum of squares. It reads y again only if that sum is near
/// overflow or underflow.
struct TwoPassNorm {
  static constexpr int sums = 2;  // `FinishRows` also uses them for a complex dot product

  template <class T>
  static SmallArray<RealOf<T>, sums> term(T y) {
    return {{squared_modulus(y)}};
  }

  template <class R, class T, class Space>
  static void finish(const SmallArray<R, sums>& total, VectorView<T, Space> y, R* result) {
    if (SquareRange<R>::factor_for(total.at[0]) != 1)
      return NormOps<T, Space>::norm2("norm2", y, result);
    *result = root(total.at[0]);
  }
};

/// A finisher's `update` for `count` rows from `first` on, in place.
template <class Rows, class T>
void update_rows(const Rows& rows, std::int64_t first, int count, T* sums) {
  for (int i = 0; i < count; ++i) sums[i] = rows.update(first + i, sums[i]);
}

/// The same for the built-in products, in loops that vectorise.
template <class T, class Space>
void update_rows(const FinishRows<T, Space, TwoPassNorm>& rows, std::int64_t first, int count,
                 T* sums) {
  const UpdateHostRow<T, Space> own(rows.store.product);
  WEFT_DETAIL_INDEPENDENT_ITERATIONS
  for (int i = 0; i < count; ++i) sums[i] = own(first + i, sums[i]);
  if (rows.fusion.kind != Fusion<T, Space>::Kind::dot) return;
  for (int i = 0; i < count; ++i) sums[i] = conj_mul(rows.fusion.w[first + i], sums[i]);
}

template <HostSpace Space>
struct TunedKernels<Space> : GenericTunedKernels<Space> {
  using Norm = TwoPassNorm;

  /// With less than a few windows, the layout's own tables would outweigh the matrix.
  static bool slices_suit(const AnyPattern<Space>& A) { return A.entries() >= 4096; }

  /// Each thread zeroes the values that it will multiply, so first touch puts them on its
  /// NUMA node.
  static void zero_values(const sliced::Pattern& pattern, std::int64_t value_bytes,
                          const Buffer<std::byte, Space>& values) {
    sliced::first_touch(
        values.space(), pattern, values.size(),
        [&](std::int64_t slice) { return pattern.headers[slice].values * value_bytes; },
        [&](std::int64_t begin, std::int64_t end) {
          std::fill(values.data() + begin, values.data() + end, std::byte{});
        });
  }

  static void place_pattern(sliced::PatternStorage<Space>& pattern) {
    sliced::move_near_threads(pattern);
  }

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
      update_rows(rows, first, count, sums);
      if (!rows.reduces) return;
      const auto term = [&](std::int64_t i) { return rows.term(first + i, sums[i]); };
      parts[window] = pattern.windows == 1 ? serial::reduce(0, count, rows.reducer, term)
                                           : serial::leaves(0, count, rows.reducer, term);
    });
    if (rows.reduces) rows.finish(serial::tree(0, pattern.windows, rows.reducer, ReadFrom{parts}));
  }

  template <class Stored, class T>
  static void multiply_block(const sliced::Matrix<Stored>& A, const Spmm<T, Space>& product) {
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
