// The tuned module's kernels and tuning choices on both host spaces.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <weft/impl/generic/tuned/kernels.hpp>
#include <weft/impl/serial/sparse/row_update.hpp>
#include <weft/impl/serial/tuned/race.hpp>
#include <weft/impl/serial/tuned/windows.hpp>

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
  static bool is_worth_compressing(const AnyPattern<Space>& A) { return A.entries() >= 4096; }

  template <class T>
  static bool choose_launch(const AnyCsr<T, Space>& A, sliced::Launch& /*launch*/,
                            FunctionRef<void(const Spmv<T, Space>&)> multiply) {
    return !serial::csr_wins(A, multiply);
  }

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

  template <class Matrix, class T, Finisher<T> Rows>
  static void multiply(const char* /*op*/, const Matrix& A, VectorView<const T, Space> x,
                       const Rows& rows) {
    using V = typename decltype(rows.reducer)::value_type;
    const std::int64_t windows = div_up(A.pattern.rows, leaf_size);
    const HostScratch scratch(rows.reduces ? static_cast<std::size_t>(windows) * sizeof(V) : 0);
    V* parts = scratch.as<V>();
    // A contiguous x has the faster kernel, which repays the copy unless A is wide.
    const bool packs = Real<T> && x.stride() != 1 && x.size() <= 2 * A.pattern.rows;
    const HostScratch packed(packs ? static_cast<std::size_t>(x.size()) * sizeof(T) : 0);
    if (packs) {
      const VectorView<T, Space> contiguous(Unchecked{}, x.space(), packed.as<T>(), x.size(), 1);
      RegionOps<Space>::copy(x.space(), region_of(x), region_of(contiguous));
      x = contiguous;
    }
    const auto sum = [&](std::int64_t part, int /*pass*/, T* sums) {
      serial::sum_part(A, part, x, sums);
    };
    serial::sum_windows<T, 1>(
        x.space(), A, 1, sum, [&](std::int64_t window, int /*pass*/, T* sums) {
          const std::int64_t first = window * leaf_size;
          const int count = leaf_length(A.pattern.rows - first);
          update_rows(rows, first, count, sums);
          if (!rows.reduces) return;
          const auto term = [&](std::int64_t i) { return rows.term(first + i, sums[i]); };
          parts[window] = windows == 1 ? serial::reduce(0, count, rows.reducer, term)
                                       : serial::leaves(0, count, rows.reducer, term);
        });
    if (rows.reduces) rows.finish(serial::tree(0, windows, rows.reducer, ReadFrom{parts}));
  }

  template <template <class> class Matrix, class Stored, class T>
  static void multiply_block(const Matrix<Stored>& A, const Spmm<T, Space>& product) {
    constexpr int width = simd::line_width<T>;
    const auto& X = product.X;
    // A line may reach into the next rows of X, but not into memory between them.
    if (X.stride(1) == 1 && (X.stride(0) == X.cols() || X.cols() % width == 0)) {
      multiply_columns<width>(A, product, [&](std::int64_t part, std::int64_t j, T* sums) {
        const auto count = static_cast<int>(min(X.cols() - j, width));
        simd::LineProducts<T, Stored, width>::sum(
            A, part, {X.data() + j, X.rows(), X.stride(0), count}, sums);
      });
    } else {
      multiply_columns<1>(A, product, [&](std::int64_t part, std::int64_t j, T* sums) {
        serial::sum_part(A, part, X.slice(all, j), sums);
      });
    }
  }

 private:
  /// `sum(part, j, sums)` takes the `Width` columns from j on.
  template <int Width, class Matrix, class T, class Summing>
  static void multiply_columns(const Matrix& A, const Spmm<T, Space>& product, const Summing& sum) {
    constexpr std::int64_t most = 32;  // columns at a time, which bounds the scratch memory
    const auto Y = product.Y;
    for (std::int64_t first = 0; first < Y.cols(); first += most) {
      const auto column_of = [=](std::int64_t pass) { return first + pass * Width; };
      serial::sum_windows<T, Width>(
          Y.space(), A, static_cast<int>(div_up(min(Y.cols() - first, most), Width)),
          [&](std::int64_t part, int pass, T* sums) { sum(part, column_of(pass), sums); },
          [&](std::int64_t window, int pass, const T* sums) {
            const std::int64_t row = window * leaf_size, count = leaf_length(Y.rows() - row);
            for (std::int64_t j = 0; j < min(Y.cols() - column_of(pass), Width); ++j) {
              const UpdateHostRow<T, Space> update(product.column(column_of(pass) + j));
              for (std::int64_t i = 0; i < count; ++i) update(row + i, sums[i * Width + j]);
            }
          });
    }
  }
};

}  // namespace weft::detail
