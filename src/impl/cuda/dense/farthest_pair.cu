#include <weft/impl/cuda/dense/farthest_pair.hpp>

#include <cstdint>

#include <weft/impl/cuda/dense/farthest_bytes.cuh>
#include <weft/impl/cuda/dense/farthest_reals.cuh>

namespace weft::detail {

namespace gpu {
namespace {

template <class T>
using Candidates = Vector<FarthestPair<DistanceOf<T>>, Cuda>;

// Two blocks share a multiprocessor, so that one multiplies while the other waits or searches.
using AlignedTiles = ByteTiling<int, 128, 128, 64, 64, 64, 3, 2>;
// Without asynchronous copies the loads cost the most, and a larger tile needs fewer.
using UnalignedTiles = ByteTiling<int, 128, 256, 64, 64, 64, 2, 1>;
// 64-bit sums take more registers, so the tiles are smaller.
using DeepTiles = ByteTiling<std::int64_t, 64, 64, 32, 32, 128, 3, 2>;

constexpr int norm_threads = 256;
constexpr int norm_warps = norm_threads / warp_size;

__global__ void __launch_bounds__(norm_threads)
    squared_norms_kernel(BytePoints points, std::int64_t* norms) {
  const std::int64_t stride = std::int64_t{gridDim.x} * norm_warps;
  for (std::int64_t i = std::int64_t{blockIdx.x} * norm_warps + warp_rank(); i < points.rows();
       i += stride) {
    std::int64_t sum = 0;
#pragma unroll 8
    for (std::int64_t k = lane_rank(); k < points.cols(); k += warp_size) {
      const int x = points(i, k);
      sum += std::int64_t{x} * x;
    }
    for (int mask = warp_size / 2; mask > 0; mask /= 2) {
      sum += __shfl_xor_sync(whole_warp, sum, mask);
    }
    if (lane_rank() == 0) norms[i] = sum;
  }
}

/// Launches a search kernel with as many blocks as are resident at once. The kernel's last
/// parameter is the output array of candidates.
template <class Tiling, class T, class... Params, class... Arguments>
Candidates<T> run_search(const Operation& op, void (*kernel)(Params...),
                         DenseMatrixView<const T, Cuda> points, Arguments... arguments) {
  const Grid grid = grid_for(Tiling::Walk::most_blocks(points.rows()), Tiling::threads,
                             resident_blocks(op, kernel, Tiling::threads));
  Candidates<T> candidates(op.space(), std::int64_t{grid.blocks()} * grid.threads() / warp_size,
                           uninitialized);
  launch(op, kernel, grid, points, arguments..., candidates.data());
  return candidates;
}

template <class Tiling, bool Aligned>
Candidates<std::uint8_t> search_bytes(const Operation& op, BytePoints points) {
  Vector<std::int64_t, Cuda> norms(op.space(), points.rows(), uninitialized);
  const std::int64_t blocks = div_up(points.rows(), norm_warps);
  launch(op, squared_norms_kernel, striding_grid(op, squared_norms_kernel, blocks, norm_threads),
         points, norms.data());

  return run_search<Tiling>(op, farthest_bytes_kernel<Tiling, Aligned>, points, norms.data());
}

Candidates<std::uint8_t> search(const Operation& op, BytePoints points) {
  const bool aligned = in_aligned_chunks(points);
  if (points.cols() > max_int_depth) {
    return aligned ? search_bytes<DeepTiles, true>(op, points)
                   : search_bytes<DeepTiles, false>(op, points);
  }
  return aligned ? search_bytes<AlignedTiles, true>(op, points)
                 : search_bytes<UnalignedTiles, false>(op, points);
}

template <Real T>
Candidates<T> search(const Operation& op, DenseMatrixView<const T, Cuda> points) {
  return run_search<RealTiling>(op, farthest_reals_kernel<T>, points);
}

}  // namespace
}  // namespace gpu

template <class T>
Vector<FarthestPair<DistanceOf<T>>, Cuda> farthest_candidates(
    DenseMatrixView<const T, Cuda> points) {
  return gpu::search({"farthest_pair", points.space()}, points);
}

template gpu::Candidates<std::uint8_t> farthest_candidates(gpu::BytePoints);
template gpu::Candidates<float> farthest_candidates(DenseMatrixView<const float, Cuda>);
template gpu::Candidates<double> farthest_candidates(DenseMatrixView<const double, Cuda>);

}  // namespace weft::detail
