// What the kernels that search all pairs of points have in common.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/generic/dense/farther.hpp>

namespace weft::detail::gpu {

/// Iterates over a block's share of the tiles that cover the pairs `row < col` of `n` points. The
/// grid works through one band of columns at a time, so that blocks reuse each other's points
/// in L2.
template <int Rows, int Cols>
class TileWalk {
 public:
  __device__ explicit TileWalk(std::int64_t n) : n_(n), index_(blockIdx.x) { skip_empty_tiles(); }

  /// More blocks than this would have nothing to do.
  static std::int64_t most_blocks(std::int64_t n) {
    const std::int64_t side = min(n, 1 << 20);  // fills any GPU, and overflows nothing
    return div_up(side, Rows) * div_up(side, band_cols) * band_tiles;
  }

  [[nodiscard]] __device__ bool done() const { return band_ >= n_; }
  [[nodiscard]] __device__ std::int64_t row() const { return index_ / band_tiles * Rows; }
  [[nodiscard]] __device__ std::int64_t col() const { return band_ + index_ % band_tiles * Cols; }

  __device__ void advance() {
    index_ += gridDim.x;
    skip_empty_tiles();
  }

 private:
  // Coprime to the usual grids, so that no block always gets the column with the fewest tiles.
  static constexpr int band_tiles = 7;
  static constexpr int band_cols = band_tiles * Cols;

  __device__ void skip_empty_tiles() {
    while (!done()) {
      const std::int64_t tiles = div_up(min(band_ + band_cols, n_), Rows) * band_tiles;
      if (index_ >= tiles) {
        index_ -= tiles;
        band_ += band_cols;
      } else if (col() >= n_ || row() >= col() + Cols) {
        index_ += gridDim.x;
      } else {
        return;
      }
    }
  }

  std::int64_t n_;
  std::int64_t index_;  // within the band
  std::int64_t band_ = 0;
};

/// Writes the farthest of a whole warp's pairs to the warp's place in `candidates`.
template <class Distance>
__device__ void store_candidate(FarthestPair<Distance> best, FarthestPair<Distance>* candidates) {
  for (int mask = warp_size / 2; mask > 0; mask /= 2) {
    const auto other = [&](auto field) { return __shfl_xor_sync(whole_warp, field, mask); };
    best = Farther<Distance>{}(
        best, {other(best.squared_distance), other(best.first), other(best.second)});
  }
  if (lane_rank() == 0) candidates[(blockIdx.x * blockDim.x + threadIdx.x) / warp_size] = best;
}

}  // namespace weft::detail::gpu
