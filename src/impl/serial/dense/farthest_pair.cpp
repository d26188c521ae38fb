// The table of distances is computed like a matrix product, a tile at a time, and never kept. A
// tile's columns are packed into a panel that stays in L2, and its rows pass by in strips.
#include <weft/impl/serial/dense/farthest_pair.hpp>

#include <algorithm>
#include <cstring>
#include <type_traits>

#include <weft/impl/generic/dense/farther.hpp>
#include <weft/impl/serial/dense/pair_kernels.hpp>
#include <weft/impl/serial/simd/dispatch.hpp>
#include <weft/space/detail/buffer.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail::serial {
namespace {

// A tall tile spreads the cost of packing its panel.
constexpr std::int64_t tile_rows = 768;
constexpr std::int64_t tile_cols = 128;
// How much of each point is packed at once, which makes a panel 256 KiB.
constexpr std::int64_t slab_bytes = 2048;

struct Span {
  std::int64_t first;
  std::int64_t count;
};

/// Up to `most` indices from `first`, short of `end`.
Span span(std::int64_t first, std::int64_t most, std::int64_t end) {
  return {first, std::min(most, end - first)};
}

template <class Kernel>
class Search {
 public:
  using Point = typename Kernel::Point;
  using Distance = DistanceOf<Point>;

  explicit Search(DenseMatrixView<const Point, Serial> points) : points_(points) {}

  FarthestPair<Distance> run(std::int64_t share, std::int64_t shares) {
    std::int64_t tile = 0;
    for (std::int64_t j = 0; j < points_.rows(); j += tile_cols) {
      const Span cols = span(j, tile_cols, points_.rows());
      const std::int64_t end = cols.first + cols.count;
      for (std::int64_t i = 0; i < end; i += tile_rows) {
        if (tile++ % shares == share) search_tile(span(i, tile_rows, end), cols);
      }
    }
    return best_;
  }

 private:
  using Packed = typename Kernel::Packed;
  using Lane = typename Kernel::Lane;
  using Vector = typename Kernel::Vector;

  static constexpr int strip_rows = Kernel::rows;
  static constexpr int vector_lanes = sizeof(Vector) / sizeof(Lane);
  static constexpr int block_vectors = 2;
  static constexpr int block_cols = block_vectors * vector_lanes;
  static constexpr std::int64_t slab_depth = slab_bytes / sizeof(Packed);
  static constexpr std::int64_t slab_lanes = slab_bytes / sizeof(Lane);
  static constexpr std::int64_t lane_depth = slab_depth / slab_lanes;
  static_assert(tile_rows % strip_rows == 0 && tile_cols % block_cols == 0);

  struct Workspace {
    Lane panel[tile_cols / block_cols][slab_lanes][block_cols];
    Packed strip[strip_rows][slab_depth];
    Lane col_terms[tile_cols];
    Lane row_terms[strip_rows];
    Distance totals[tile_rows][tile_cols];
  };

  void search_tile(Span rows, Span cols) {
    for (std::int64_t k = 0; k < points_.cols(); k += slab_depth) {
      const Span slab = span(k, slab_depth, points_.cols());
      pack_panel(cols, slab);
      for (std::int64_t i = 0; i < rows.count; i += strip_rows) {
        for (int r = 0; r < strip_rows; ++r) {
          work_.row_terms[r] = pack<0, Kernel::bias>(rows.first + i + r, slab, work_.strip[r]);
        }
        for (std::int64_t j = 0; j < cols.count; j += block_cols) add_slab(i, j, slab);
        if (k + slab.count < points_.cols()) continue;
        for (int r = 0; r < strip_rows; ++r) scan(rows.first + i + r, cols, work_.totals[i + r]);
      }
    }
  }

  /// Packs a point minus `Shift`, padded with zeros to a whole lane. For bytes it returns the
  /// point's own term in |a - b|^2 = a (a - 2 bias) + b b - 2 a (b - bias).
  template <int Shift, int Bias>
  Lane pack(std::int64_t point, Span slab, Packed* __restrict to) const {
    // Past the end the last point repeats, and `scan` ignores it.
    const Point* from = &points_(std::min(point, points_.rows() - 1), slab.first);
    Lane term = 0;
    const auto take = [&](std::int64_t stride) {
      for (std::int64_t k = 0; k < slab.count; ++k) {
        const Point x = from[k * stride];
        to[k] = static_cast<Packed>(x - Shift);
        if constexpr (!Real<Point>) term += x * static_cast<std::int16_t>(x - 2 * Bias);
      }
    };
    points_.stride(1) == 1 ? take(1) : take(points_.stride(1));
    for (std::int64_t k = slab.count; k % lane_depth != 0; ++k) to[k] = 0;
    return term;
  }

  void pack_panel(Span cols, Span slab) {
    Packed* line = work_.strip[0];
    const std::int64_t lanes = div_up(slab.count, lane_depth);
    for (std::int64_t j = 0; j < div_up(cols.count, block_cols) * block_cols; ++j) {
      work_.col_terms[j] = pack<Kernel::bias, 0>(cols.first + j, slab, line);
      auto& block = work_.panel[j / block_cols];
      for (std::int64_t l = 0; l < lanes; ++l) block[l][j % block_cols] = lane_of(line, l);
    }
  }

  static Lane lane_of(const Packed* line, std::int64_t l) {
    Lane lane;
    std::memcpy(&lane, line + l * lane_depth, sizeof lane);
    return lane;
  }

  /// Adds a slab to the distances from the strip to a block of the panel, at (i, j) in the tile.
  void add_slab(std::int64_t i, std::int64_t j, Span slab) {
    // Floating-point sums continue from the earlier slabs. Sums of bytes restart at zero, and so
    // stay within 32 bits.
    Vector sums[strip_rows][block_vectors];
    each_sum([&](int r, int v, std::int64_t c) {
      Vector start{};
      if (Real<Point> && slab.first > 0) {
        std::memcpy(&start, &work_.totals[i + r][j + c], sizeof start);
      }
      sums[r][v] = start;
    });

    const auto& block = work_.panel[j / block_cols];
    for (std::int64_t l = 0, lanes = div_up(slab.count, lane_depth); l < lanes; ++l) {
      each_sum([&](int r, int v, std::int64_t c) {
        Vector others;
        std::memcpy(&others, &block[l][c], sizeof others);
        Kernel::step(sums[r][v], lane_of(work_.strip[r], l), others);
      });
    }

    each_sum([&](int r, int v, std::int64_t c) {
      Distance* totals = &work_.totals[i + r][j + c];
      const Vector sum = sums[r][v];
      if constexpr (Real<Point>) {
        std::memcpy(totals, &sum, sizeof sum);
      } else {
        Vector terms;
        std::memcpy(&terms, &work_.col_terms[j + c], sizeof terms);
        const Vector part = work_.row_terms[r] + terms - 2 * sum;
        if (slab.first == 0) std::fill_n(totals, vector_lanes, 0);
        for (int lane = 0; lane < vector_lanes; ++lane) totals[lane] += part[lane];
      }
    });
  }

  /// `body(row, vector, its first column)`, unrolled so that the sums stay in registers.
  template <class Body>
  static void each_sum(const Body& body) {
#pragma GCC unroll 16
    for (int s = 0; s < strip_rows * block_vectors; ++s) {
      body(s / block_vectors, s % block_vectors, s % block_vectors * vector_lanes);
    }
  }

  void scan(std::int64_t row, Span cols, const Distance* distances) {
    const std::int64_t from = std::max<std::int64_t>(row + 1 - cols.first, 0);
    // Few rows hold a contender, and this test vectorises.
    int contenders = 0;
    for (std::int64_t j = from; j < cols.count; ++j) {
      contenders += distances[j] < best_.squared_distance ? 0 : 1;
    }
    if (contenders == 0) return;
    for (std::int64_t j = from; j < cols.count; ++j) {
      best_ = Farther<Distance>{}(best_, {distances[j], row, cols.first + j});
    }
  }

  DenseMatrixView<const Point, Serial> points_;
  Buffer<Workspace, Serial> memory_{"farthest_pair", Serial{}, 1};
  Workspace& work_ = *memory_.data();
  FarthestPair<Distance> best_ = Farther<Distance>::identity();
};

/// The search with vectors of `Bytes` bytes.
template <class T, int Bytes, class ByteKernel>
auto search(DenseMatrixView<const T, Serial> points, std::int64_t share, std::int64_t shares) {
  if constexpr (Real<T>) {
    return Search<RealKernel<T, Bytes>>(points).run(share, shares);
  } else {
    return Search<ByteKernel>(points).run(share, shares);
  }
}

// `gnu::flatten` inlines the whole search, which compiles all of it for the target instruction set.

template <class T>
[[gnu::flatten]] auto search_portably(DenseMatrixView<const T, Serial> points, std::int64_t share,
                                      std::int64_t shares) {
  return search<T, 16, PortableByteKernel>(points, share, shares);
}

#ifdef __x86_64__

template <class T>
[[gnu::flatten, gnu::target("avx2")]] auto search_with_avx2(DenseMatrixView<const T, Serial> points,
                                                            std::int64_t share,
                                                            std::int64_t shares) {
  return search<T, 32, Avx2ByteKernel>(points, share, shares);
}

template <class T>
[[gnu::flatten, gnu::target("avx512f,avx512bw,avx512vnni")]] auto search_with_avx512(
    DenseMatrixView<const T, Serial> points, std::int64_t share, std::int64_t shares) {
  return search<T, 64, VnniByteKernel>(points, share, shares);
}

#endif

}  // namespace

Simd widest_simd() {
#ifdef __x86_64__
  if (simd::level() == simd::Level::avx512 && __builtin_cpu_supports("avx512vnni")) {
    return Simd::avx512_vnni;
  }
  if (simd::level() >= simd::Level::avx2) return Simd::avx2;
#endif
  return Simd::portable;
}

std::int64_t pair_tile_count(std::int64_t rows) {
  std::int64_t tiles = 0;
  for (std::int64_t j = 0; j < rows; j += tile_cols) {
    tiles += div_up(std::min(j + tile_cols, rows), tile_rows);
  }
  return tiles;
}

template <class T>
FarthestPair<DistanceOf<T>> farthest_in_share(DenseMatrixView<const T, Serial> points,
                                              std::int64_t share, std::int64_t shares,
                                              [[maybe_unused]] Simd simd) {
#ifdef __x86_64__
  if (simd == Simd::avx512_vnni) return search_with_avx512(points, share, shares);
  if (simd == Simd::avx2) return search_with_avx2(points, share, shares);
#endif
  return search_portably(points, share, shares);
}

template FarthestPair<std::int64_t> farthest_in_share(DenseMatrixView<const std::uint8_t, Serial>,
                                                      std::int64_t, std::int64_t, Simd);
template FarthestPair<float> farthest_in_share(DenseMatrixView<const float, Serial>, std::int64_t,
                                               std::int64_t, Simd);
template FarthestPair<double> farthest_in_share(DenseMatrixView<const double, Serial>, std::int64_t,
                                                std::int64_t, Simd);

}  // namespace weft::detail::serial
