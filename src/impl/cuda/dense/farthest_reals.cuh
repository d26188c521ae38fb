// The farthest pair of real points. One thread sums a pair's squared differences, left to right.
#pragma once

#include <cstdint>

#include <weft/detail/rounded.hpp>
#include <weft/impl/cuda/dense/pair_tiles.cuh>

namespace weft::detail::gpu {

struct RealTiling {
  static constexpr int side = 64;
  static constexpr int depth = 16;
  // A thread's 4 x 4 pairs take 48 operations for each 8 values that it reads.
  static constexpr int thread_side = 4;
  static constexpr int threads_across = side / thread_side;
  static constexpr int threads = threads_across * threads_across;
  using Walk = TileWalk<side, side>;
};

/// Some coordinates of a tile's rows or columns, with the points side by side.
template <class T>
struct alignas(16) RealSlab : RealTiling {
  T at[depth][side + thread_side];  // the padding spreads the stores over the banks

  __device__ void load(const DenseMatrixView<const T, Cuda>& points, std::int64_t first_point,
                       std::int64_t first_k) {
#pragma unroll
    for (int pass = 0; pass < side * depth / threads; ++pass) {
      const int point = (pass * threads + thread_rank()) / depth;
      const int k = thread_rank() % depth;
      const bool inside = first_point + point < points.rows() && first_k + k < points.cols();
      at[k][point] = inside ? points(first_point + point, first_k + k) : T{0};
    }
  }
};

template <class T>
__global__ void __launch_bounds__(RealTiling::threads)
    farthest_reals_kernel(DenseMatrixView<const T, Cuda> points, FarthestPair<T>* candidates) {
  constexpr int side = RealTiling::thread_side;
  __shared__ RealSlab<T> rows;
  __shared__ RealSlab<T> cols;
  const int row = thread_rank() / RealTiling::threads_across * side;
  const int col = thread_rank() % RealTiling::threads_across * side;

  FarthestPair<T> best = Farther<T>::identity();
  for (RealTiling::Walk tile(points.rows()); !tile.done(); tile.advance()) {
    T sums[side * side] = {};
    for (std::int64_t first_k = 0; first_k < points.cols(); first_k += RealTiling::depth) {
      __syncthreads();
      rows.load(points, tile.row(), first_k);
      cols.load(points, tile.col(), first_k);
      __syncthreads();
      const auto depth = static_cast<int>(min(points.cols() - first_k, RealTiling::depth));
#pragma unroll 4
      for (int k = 0; k < depth; ++k) {
#pragma unroll
        for (int s = 0; s < side * side; ++s) {
          const T difference = sub(rows.at[k][row + s / side], cols.at[k][col + s % side]);
          sums[s] = add(sums[s], mul(difference, difference));
        }
      }
    }
#pragma unroll
    for (int s = 0; s < side * side; ++s) {
      if (sums[s] < best.squared_distance) continue;
      const std::int64_t i = tile.row() + row + s / side;
      const std::int64_t j = tile.col() + col + s % side;
      if (i < j && j < points.rows()) best = Farther<T>{}(best, {sums[s], i, j});
    }
  }
  store_candidate(best, candidates);
}

}  // namespace weft::detail::gpu
