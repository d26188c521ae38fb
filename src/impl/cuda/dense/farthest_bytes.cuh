// The farthest pair of byte points, from |a - b|^2 = |a|^2 + |b|^2 - 2 a.b. The tensor cores make a
// tile of dot products, which is searched without leaving the registers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <weft/impl/cuda/dense/byte_slabs.cuh>

namespace weft::detail::gpu {

/// A dot product or squared distance of this many bytes fits an `int`.
inline constexpr int max_int_depth = 32768;
static_assert(std::int64_t{max_int_depth} * 255 * 255 <= highest<int>);

/// A block takes `Rows` x `Cols` pairs, and a warp `WarpRows` x `WarpCols`. Shared memory holds
/// `Stages` slabs, each with `Depth` bytes of every point. `Sum` may be `int` only for points of up
/// to `max_int_depth` bytes.
template <class SumType, int Rows, int Cols, int WarpRows, int WarpCols, int Depth, int Stages,
          int Blocks>
struct ByteTiling {
  using Sum = SumType;
  using Walk = TileWalk<Rows, Cols>;
  static constexpr int rows = Rows;
  static constexpr int cols = Cols;
  static constexpr int warp_rows = WarpRows;
  static constexpr int warp_cols = WarpCols;
  static constexpr int depth = Depth;
  static constexpr int stages = Stages;
  static constexpr int blocks_per_multiprocessor = Blocks;
  static constexpr int threads = Rows / WarpRows * (Cols / WarpCols) * warp_size;
};

/// A warp's part of a tile, in blocks of 16 x 8 pairs that are spread over its lanes.
template <class Tiling>
struct WarpTile {
  using Sum = typename Tiling::Sum;
  using Layout = SlabLayout<Tiling>;
  static constexpr int down = Tiling::warp_rows / 16;
  static constexpr int across = Tiling::warp_cols / 8;
  static constexpr int step_bytes = 2 * chunk_bytes;

  __device__ static int first_row() {
    return warp_rank() / (Tiling::cols / Tiling::warp_cols) * Tiling::warp_rows;
  }
  __device__ static int first_col() {
    return warp_rank() % (Tiling::cols / Tiling::warp_cols) * Tiling::warp_cols;
  }

  /// One step's bytes of the warp's rows and columns.
  struct Fragments {
    unsigned rows[down][4];
    unsigned cols[across / 2][4];

    __device__ void load(const uint4* slab, int step) {
      const int lane = lane_rank();
      const uint4* row = slab + Layout::place(first_row() + lane % 16, 2 * step + lane / 16);
      const uint4* col = slab + Layout::place(Tiling::rows + first_col() + lane / 16 * 8 + lane % 8,
                                              2 * step + lane / 8 % 2);
      constexpr std::ptrdiff_t next = 16 * Layout::point_chunks;
#pragma unroll
      for (int m = 0; m < down; ++m) load_fragments(row + m * next, rows[m]);
#pragma unroll
      for (int n = 0; n < across / 2; ++n) load_fragments(col + n * next, cols[n]);
    }
  };

  /// Fetches the squared norms now, a few to each lane, so that `search` needn't wait for them.
  __device__ WarpTile(const typename Tiling::Walk& tile, const std::int64_t* norms, std::int64_t n)
      : row_(tile.row() + first_row()), col_(tile.col() + first_col()) {
    const auto fetch = [&](std::int64_t first, int part) {
      return static_cast<Sum>(norms[min(first + (part * warp_size + lane_rank()), n - 1)]);
    };
#pragma unroll
    for (int p = 0; p < Tiling::warp_rows / warp_size; ++p) row_norms_[p] = fetch(row_, p);
#pragma unroll
    for (int p = 0; p < Tiling::warp_cols / warp_size; ++p) col_norms_[p] = fetch(col_, p);
  }

  __device__ void multiply(const Fragments& step) {
#pragma unroll
    for (int m = 0; m < down; ++m) {
#pragma unroll
      for (int n = 0; n < across; ++n) {
        const unsigned* col = &step.cols[n / 2][n % 2 * 2];
        multiply_16x8(step.rows[m], col[0], col[1], dots_[m][n]);
      }
    }
  }

  /// Moves the dot products to wider sums, before they overflow.
  __device__ void carry() {
#pragma unroll
    for (int s = 0; s < down * across * 4; ++s) {
      int& dot = dots_[s / 4 / across][s / 4 % across][s % 4];
      carried_[s / 4 / across][s / 4 % across][s % 4] += dot;
      dot = 0;
    }
  }

  /// Updates `best` from this tile. Pairs below the diagonal or past the last point need no mask:
  /// each duplicates a pair with lower indices, and so loses the tie.
  __device__ void search(FarthestPair<std::int64_t>& best) const {
    const int lane_row = lane_rank() / 4;
    const int lane_col = lane_rank() % 4 * 2;
    const auto col_offset = [](int c) { return c / 2 * 8 + c % 2; };
    Sum col_norms[2 * across];
#pragma unroll
    for (int c = 0; c < 2 * across; ++c) col_norms[c] = norm(col_norms_, col_offset(c), lane_col);

#pragma unroll
    for (int r = 0; r < 2 * down; ++r) {
      // The squared distance minus the row's squared norm. Twice a dot product could overflow, but
      // this difference can't.
      const auto excess = [&](int c) {
        using Unsigned = std::make_unsigned_t<Sum>;
        return static_cast<Sum>(Unsigned(col_norms[c]) - 2 * Unsigned(dot(r, c)));
      };
      Sum most = excess(0);
#pragma unroll
      for (int c = 1; c < 2 * across; ++c) most = max(most, excess(c));
      const Sum distance = most + norm(row_norms_, 8 * r, lane_row);
      if (distance < static_cast<Sum>(best.squared_distance)) continue;

      int offset = 0;
#pragma unroll
      for (int c = 2 * across - 1; c >= 0; --c) offset = excess(c) == most ? col_offset(c) : offset;
      const std::int64_t i = row_ + (8 * r + lane_row);
      const std::int64_t j = col_ + offset + lane_col;
      if (i != j) best = Farther<std::int64_t>{}(best, {distance, i, j});
    }
  }

 private:
  /// The squared norm of the warp's point `offset + lane_offset`.
  __device__ static Sum norm(const Sum* norms, int offset, int lane_offset) {
    return __shfl_sync(whole_warp, norms[offset / warp_size], offset % warp_size + lane_offset);
  }

  /// The dot product of this lane's row `r` and column `c`.
  [[nodiscard]] __device__ Sum dot(int r, int c) const {
    const int word = r % 2 * 2 + c % 2;
    return carried_[r / 2][c / 2][word] + dots_[r / 2][c / 2][word];
  }

  std::int64_t row_;
  std::int64_t col_;
  Sum row_norms_[Tiling::warp_rows / warp_size];
  Sum col_norms_[Tiling::warp_cols / warp_size];
  int dots_[down][across][4] = {};
  Sum carried_[down][across][4] = {};  // takes no registers where `carry` is never called
};

template <class Tiling, bool Aligned>
__global__ void __launch_bounds__(Tiling::threads, Tiling::blocks_per_multiprocessor)
    farthest_bytes_kernel(BytePoints points, const std::int64_t* norms,
                          FarthestPair<std::int64_t>* candidates) {
  using Warp = WarpTile<Tiling>;
  using Depth = typename Tiling::Sum;
  constexpr int stages = Tiling::stages;
  constexpr int steps = Tiling::depth / Warp::step_bytes;
  alignas(128) __shared__ uint4 slabs[stages][SlabLayout<Tiling>::chunks];

  SlabLoader<Tiling, Aligned> loader(points);
#pragma unroll 1
  for (int stage = 0; stage < stages - 1; ++stage) {
    loader.load(slabs[stage]);
    loader.advance();
  }
  await_copies<stages - 2>();
  int reading = 0;
  int vacant = stages - 1;

  // One step's fragments load while those of the step before are multiplied.
  typename Warp::Fragments fragments[2];
  fragments[0].load(slabs[reading], 0);

  FarthestPair<std::int64_t> best = Farther<std::int64_t>::identity();
  const auto depth = static_cast<Depth>(points.cols());
  for (typename Tiling::Walk tile(points.rows()); !tile.done(); tile.advance()) {
    Warp warp(tile, norms, points.rows());
    for (Depth k = 0; k < depth; k += Tiling::depth) {
      if (sizeof(Depth) > sizeof(int) && k % max_int_depth == 0) warp.carry();
#pragma unroll
      for (int step = 0; step < steps; ++step) {
        if (step == steps - 1) {
          await_copies<stages - 2>();
          vacant = reading;
          reading = reading == stages - 1 ? 0 : reading + 1;
        }
        fragments[(step + 1) % 2].load(slabs[reading], (step + 1) % steps);
        warp.multiply(fragments[step % 2]);
        if (step == 0) loader.load(slabs[vacant]);
      }
      loader.advance();
    }
    warp.search(best);
  }
  await_copies<0>();
  store_candidate(best, candidates);
}

}  // namespace weft::detail::gpu
