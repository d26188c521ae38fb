// X' Y with a block to each leaf. A warp takes a few columns of both, and its lanes are those of
// the summation order. The block's warps read the same rows at about the same time, and so share
// them through the cache.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/generic/batched/kernels.hpp>

namespace weft::detail::gpu {

inline constexpr int most_product_warps = 16;

template <class T, int Rows, int Cols>
__global__ void __launch_bounds__(most_product_warps* warp_size)
    leaf_products_kernel(const __grid_constant__ batched::LeafProducts<T> job) {
  const int p = static_cast<int>(job.X.cols), q = static_cast<int>(job.Y.cols);
  const int across = div_up(q, Cols), parts = div_up(p, Rows) * across;
  const std::int64_t leaf = blockIdx.x, first = leaf * job.rows + lane_rank();
  const int terms = (job.length(leaf) + lanes - 1 - lane_rank()) / lanes;
  for (int part = warp_rank(); part < parts; part += static_cast<int>(blockDim.x) / warp_size) {
    const int i = part / across * Rows, j = part % across * Cols;
    const batched::Accumulators<T, Rows, Cols> sums(
        terms,
        [&](int r, int k) {
          return conjugated(*job.X.at(first + std::int64_t{k} * lanes, min(i + r, p - 1)));
        },
        [&](int k, int c) {
          return *job.Y.at(first + std::int64_t{k} * lanes, min(j + c, q - 1));
        });
    sums.each([&](int r, int c) {
      const T sum = join_lanes(sums.at[r][c], lanes, Sum<T>{});
      if (lane_rank() == 0 && i + r < p && j + c < q) job.sum(i + r, j + c, leaf) = sum;
    });
  }
}

template <class T>
void leaf_products(const char* name, Cuda space, const batched::LeafProducts<T>& job) {
  constexpr int rows = batched::product_rows<T>, cols = 4;
  const Operation op(name, space);
  const auto warps = static_cast<int>(
      min(div_up(job.X.cols, rows) * div_up(job.Y.cols, cols), most_product_warps));
  launch(op, leaf_products_kernel<T, rows, cols>, grid_for(job.leaves(), warps * warp_size), job);
}

}  // namespace weft::detail::gpu
