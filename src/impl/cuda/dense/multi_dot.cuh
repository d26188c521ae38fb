// Many dot products in one launch. A warp keeps a leaf of y in registers, and loops over the
// vectors. A block sums a span of leaves. Each `blockIdx.y` takes a group of the vectors, and the
// last of its blocks to finish joins the spans' sums.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/primitives/backend.cuh>
#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/impl/generic/dense/dot_terms.hpp>

namespace weft::detail::gpu {

inline constexpr int dots_threads = 256;
inline constexpr int dots_warps = dots_threads / warp_size;
inline constexpr int dots_width = 32;     // vectors to a launch
inline constexpr int dots_max_span = 32;  // leaves to a block

template <class T>
using Dots = DotTerms<T, dots_width, Cuda>;

/// For more than `short_length` elements. `Each` is the count of products with each vector.
template <class T, int Each>
__global__ void __launch_bounds__(dots_threads, sizeof(T) * Each <= 8 ? 4
                                                : sizeof(T) <= 8      ? 3
                                                                      : 2)
    dots_kernel(const __grid_constant__ Dots<T> dots, int group, int span, VectorView<T, Cuda> out,
                Packed<T>* span_sums, unsigned* tickets) {
  __shared__ Packed<T> leaf_sums[dots_width][dots_max_span];
  grid_dependency_sync();
  const int first = static_cast<int>(blockIdx.y) * group, count = min(dots.count - first, group);
  const std::int64_t begin = std::int64_t{blockIdx.x} * span * leaf_size;
  const auto size = static_cast<int>(min(dots.y.size() - begin, std::int64_t{span} * leaf_size));
  for (int leaf = warp_rank(); leaf * leaf_size < size; leaf += dots_warps) {
    const int own = leaf * leaf_size + lane_rank();
    const auto load = [&](const T* data, std::int64_t stride, T(&values)[lane_steps]) {
      const T* from = settled(data + begin * stride);
#pragma unroll
      for (int k = 0; k < lane_steps; ++k)
        values[k] = from[min(own + k * lanes, size - 1) * stride];
    };
    T y[Each][lane_steps];
#pragma unroll
    for (int e = 0; e < Each; ++e) load(dots.y_of(e), dots.y.stride(), y[e]);
#pragma unroll 1
    for (int j = 0; j < count; j += Each) {
      T x[lane_steps];
      load(dots.x[first + j], dots.strides[first + j], x);
      __syncwarp();  // or ptxas moves each load down to its use
#pragma unroll
      for (int e = 0; e < Each; ++e) {
        // No sum is ever -0, so the +0 of a lane that has no term changes no bit.
        T sum{};
#pragma unroll
        for (int k = 0; k < lane_steps; ++k) {
          if (own + k * lanes < size) sum = add(sum, conj_mul(x[k], y[e][k]));
        }
        sum = join_lanes(sum, lanes, Sum<T>{});
        if (lane_rank() == 0) leaf_sums[j + e][leaf] = Packed<T>::of(sum);
      }
    }
  }
  __syncthreads();

  const int leaves = div_up(size, leaf_size);
  const auto sums_of = [&](int j) { return span_sums + std::int64_t{first + j} * gridDim.x; };
  for (int j = warp_rank(); j < count; j += dots_warps) {
    const T sum = join_lanes(leaf_sums[j][min(lane_rank(), leaves - 1)].get(), leaves, Sum<T>{});
    if (lane_rank() == 0) sums_of(j)[blockIdx.x] = Packed<T>::of(sum);
  }
  __syncthreads();
  if (!__syncthreads_or(thread_rank() == 0 &&
                        is_last_to_arrive(tickets + blockIdx.y, 1, gridDim.x)))
    return;
  for (int j = warp_rank(); j < count; j += dots_warps) {
    const T sum = join_in_place(sums_of(j), gridDim.x, Sum<T>{});
    if (lane_rank() == 0) out[first + j] = sum;
  }
}

/// One thread for each dot product, of up to `short_length` terms.
template <class T, int Width, class Space>
struct ShortDots {
  DotTerms<T, Width, Space> dots;
  VectorView<T, Space> out;

  WEFT_HOST_DEVICE void operator()(std::int64_t j) const {
    T sum{};
    for (std::int64_t i = 0; i < dots.y.size(); ++i)
      sum = add(sum, conj_mul(dots.x[j][i * dots.strides[j]],
                              dots.y_of(static_cast<int>(j))[i * dots.y.stride()]));
    out[j] = sum;
  }
};

template <class T>
void multi_dot(const Dots<T>& dots, VectorView<T, Cuda> out) {
  const std::int64_t n = dots.y.size();
  if (n <= short_length) {
    return Backend<Cuda>::for_each("multi_dot", out.space(), dots.count,
                                   ShortDots<T, dots_width, Cuda>{dots, out});
  }
  const Operation op("multi_dot", out.space());
  const int each = dots.second != nullptr ? 2 : 1;
  const auto kernel = each == 2 ? dots_kernel<T, 2> : dots_kernel<T, 1>;
  const std::int64_t wave = resident_blocks(op, kernel, dots_threads);
  const std::int64_t leaves = div_up(n, leaf_size);
  const auto span = static_cast<int>(
      min(max(ceil_power_of_two(div_up(leaves, 4 * wave)), dots_warps), dots_max_span));
  Grid grid = grid_for(div_up(leaves, span), dots_threads);
  // If there are too few leaves to fill the device, the vectors are split among blocks too.
  const auto group =
      each * static_cast<int>(div_up(dots.count / each, max(wave / grid.blocks(), 1)));
  grid.layers = div_up(dots.count, group);
  const ScratchArrays<Packed<T>> scratch(op, {std::int64_t{dots_width} * grid.blocks()},
                                         dots_width);
  launch(op, kernel, dependent_launch(grid), dots, group, span, out, std::get<0>(scratch.arrays()),
         scratch.tickets());
}

}  // namespace weft::detail::gpu
