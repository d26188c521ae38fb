// The loop of the tuned products on both host spaces. A product with several vectors takes several
// passes, and all those over one part follow each other, so that the matrix stays in the cache.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/dense/vector_view.hpp>
#include <weft/impl/serial/primitives/loops.hpp>
#include <weft/impl/serial/tuned/parts.hpp>
#include <weft/impl/serial/tuned/slice_shares.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/detail/host_scratch.hpp>

namespace weft::detail::serial {

/// Writes the sums of a part of A x.
template <template <class> class Matrix, class Stored, class T, class Space>
void sum_part(const Matrix<Stored>& A, std::int64_t part, VectorView<const T, Space> x, T* sums) {
  if constexpr (Real<T>) {
    if (x.stride() == 1)
      return simd::VectorProducts<T, Stored>::sum(A, part, x.data(), x.size(), sums);
  }
  simd::LineProducts<T, Stored, 1>::sum(A, part, {x.data(), x.size(), x.stride(), 1}, sums);
}

/// For each part and pass, `sum(part, pass, sums)` writes `Width` adjacent sums for each row.
/// `take(window, pass, sums)` gets those of each window.
template <class T, int Width, class Space, class Stored, class Summing, class Take>
void sum_windows(Space space, const sliced::Matrix<Stored>& A, int passes, const Summing& sum,
                 const Take& take) {
  const sliced::Pattern& pattern = A.pattern;
  const std::int64_t leaf_values = std::int64_t{passes} * Width;
  const HostScratch scratch(static_cast<std::size_t>(pattern.leaf_count * leaf_values) * sizeof(T));
  const auto sums_of = [&](std::int64_t slot, std::int64_t pass) {
    return scratch.as<T>() + slot * leaf_values + pass * Width;
  };
  sliced::for_each_leaf(space, pattern, [&](std::int64_t leaf) {
    for (int pass = 0; pass < passes; ++pass)
      sum(pattern.windows + leaf, pass, sums_of(pattern.leaves[leaf].slot, pass));
  });

  sliced::for_each_window(space, pattern, [&](std::int64_t window) {
    const bool has_long = pattern.long_count > 0;
    const std::int64_t first_long = has_long ? pattern.long_rows_before[window] : 0,
                       end_long = has_long ? pattern.long_rows_before[window + 1] : 0;
    for (int pass = 0; pass < passes; ++pass) {
      alignas(cache_line) T sums[leaf_size * Width];
      sum(window, pass, +sums);
      for (std::int64_t i = first_long; i < end_long; ++i) {
        for (int j = 0; j < Width; ++j) {
          sums[pattern.long_rows[i] % leaf_size * Width + j] =
              tree(pattern.first_slots[i], pattern.first_slots[i + 1], Sum<T>{},
                   [&](std::int64_t slot) { return sums_of(slot, pass)[j]; });
        }
      }
      take(window, pass, +sums);
    }
  });
}

template <class T, int Width, class Space, class Stored, class Summing, class Take>
void sum_windows(Space space, const stencil::Matrix<Stored>& A, int passes, const Summing& sum,
                 const Take& take) {
  const auto run = [&](std::int64_t window) {
    for (int pass = 0; pass < passes; ++pass) {
      alignas(cache_line) T sums[leaf_size * Width];
      sum(window, pass, +sums);
      take(window, pass, +sums);
    }
  };
  Backend<Space>::for_each("spmv", space, div_up(A.pattern.rows, leaf_size), run,
                           div_up(32, A.pattern.diagonals));
}

}  // namespace weft::detail::serial
