// X' Y with a block to each leaf and each panel of columns. The rows stream through shared memory,
// in two buffers. A thread keeps one lane of the summation order for a few columns of both.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstddef>
#include <cstdint>

#include <weft/impl/cuda/batched/tile_copy.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/generic/batched/kernels.hpp>
#include <weft/space/device.hpp>

namespace weft::detail::gpu {

/// A thread takes `Rows` x `Cols` entries of the result, and a block a panel of `height` x `width`.
template <class T, int Rows, int Cols>
struct PanelShape {
  using Job = batched::LeafProducts<T>;
  static constexpr int most_threads = 256, down = 4, across = most_threads / Job::lanes / down;

  int height;
  int width;
  int stage;  // the rows of a buffer

  PanelShape(const Job& job, int buffer_bytes)
      : height(static_cast<int>(min(job.X.cols, down * Rows))),
        width(static_cast<int>(min(job.Y.cols, across * Cols))),
        stage(static_cast<int>(min(
            max(ceil_power_of_two(buffer_bytes / int{sizeof(T)} / (height + width) + 1) / 2, 32),
            Job::rows))) {}

  [[nodiscard]] __host__ __device__ int buffer_size() const {
    return batched::tile_size(height + width, stage);
  }
};

/// Some columns of one leaf, which are copied a stage at a time into the rows of a tile.
template <class T>
class Panel {
 public:
  __device__ Panel(const StridedMatrix<const T>& X, std::int64_t row, int col, int most, int stage)
      : batch_{X.at(row, col), static_cast<int>(min(X.cols - col, most)), stage, 0, X.col_stride,
               X.row_stride},
        whole_(walk(stage)) {}

  [[nodiscard]] __device__ int cols() const { return batch_.rows; }

  __device__ void start_copy(int first, int count, T* tile) const {
    const auto copy = [](const T* from, T* to) { start_copy_to_shared(from, to); };
    if (count == batch_.cols) {
      whole_(batch_.at(0, 0, first), tile, copy);
    } else {
      walk(count)(batch_.at(0, 0, first), tile, copy);
    }
  }

 private:
  [[nodiscard]] __device__ TileWalk<const T> walk(int count) const {
    batched::Batch<const T> part = batch_;
    part.cols = count;
    return {
        thread_rank(), static_cast<int>(blockDim.x), part, 1, batched::tile_pitch(batch_.cols), 0};
  }

  batched::Batch<const T> batch_;
  TileWalk<const T> whole_;
};

template <class T, int Rows, int Cols>
__global__ void __launch_bounds__(PanelShape<T, Rows, Cols>::most_threads, Rows > 2 ? 2 : 3)
    leaf_products_kernel(const __grid_constant__ batched::LeafProducts<T> job,
                         const PanelShape<T, Rows, Cols> shape) {
  using Job = batched::LeafProducts<T>;
  extern __shared__ double shared_scratch[];
  // The panels of a leaf are neighbours, and so share its rows through the cache.
  const int panels_across = div_up(static_cast<int>(job.Y.cols), shape.width);
  const int panels = div_up(static_cast<int>(job.X.cols), shape.height) * panels_across;
  const int panel = static_cast<int>(blockIdx.x) % panels;
  const std::int64_t leaf = static_cast<int>(blockIdx.x) / panels;
  const int top = panel / panels_across * shape.height, left = panel % panels_across * shape.width;
  const Panel<T> X(job.X, leaf * Job::rows, top, shape.height, shape.stage),
      Y(job.Y, leaf * Job::rows, left, shape.width, shape.stage);

  const int length = job.length(leaf), pitch = batched::tile_pitch(shape.stage);
  const auto buffer = [&](int first) {
    return reinterpret_cast<T*>(shared_scratch) +
           ((first & shape.stage) != 0) * shape.buffer_size();
  };
  const auto start_copies = [&](int first) {
    if (first < length) {
      X.start_copy(first, min(length - first, shape.stage), buffer(first));
      Y.start_copy(first, min(length - first, shape.stage), buffer(first) + shape.height * pitch);
    }
    __pipeline_commit();
  };

  const int lane = thread_rank() % Job::lanes, part = thread_rank() / Job::lanes;
  const int i = part % shape.down * Rows, j = part / shape.down * Cols;
  batched::Accumulators<T, Rows, Cols> sums;
  start_copies(0);
  for (int first = 0; first < length; first += shape.stage) {
    __pipeline_wait_prior(0);
    __syncthreads();
    start_copies(first + shape.stage);
    if (i >= X.cols() || j >= Y.cols()) continue;
    const T *x = buffer(first) + lane, *y = x + shape.height * pitch;
    sums.add((min(length - first, shape.stage) + Job::lanes - 1 - lane) / Job::lanes,
             [&](int r, int k) {
               return conjugated(x[min(i + r, X.cols() - 1) * pitch + k * Job::lanes]);
             },
             [&](int k, int c) { return y[min(j + c, Y.cols() - 1) * pitch + k * Job::lanes]; });
  }

  sums.each([&](int r, int c) {
    T sum = sums.at[r][c];
#pragma unroll
    for (int gap = 1; gap < Job::lanes; gap *= 2) {
      if constexpr (ComplexValue<T>) {
        sum = add(sum, T(__shfl_xor_sync(whole_warp, sum.real(), gap),
                         __shfl_xor_sync(whole_warp, sum.imag(), gap)));
      } else {
        sum = add(sum, __shfl_xor_sync(whole_warp, sum, gap));
      }
    }
    if (lane == 0 && i + r < X.cols() && j + c < Y.cols())
      job.sum(top + i + r, left + j + c, leaf) = sum;
  });
}

template <int Rows, int Cols, class T>
void launch_leaf_products(const Operation& op, const batched::LeafProducts<T>& job) {
  const auto kernel = leaf_products_kernel<T, Rows, Cols>;
  // Two buffers of up to 32 KB and their padding, if a block can have that much.
  const auto room = static_cast<int>(
      min(properties(op.space().device()).shared_bytes_per_block_opt_in, 72 << 10));
  const PanelShape<T, Rows, Cols> shape(job, room / 9 * 4);
  const std::int64_t panels = div_up(job.X.cols, shape.height) * div_up(job.Y.cols, shape.width);
  Grid grid = grid_for(job.leaves() * panels, shape.most_threads);
  grid.shared_bytes = 2 * sizeof(T) * static_cast<std::size_t>(shape.buffer_size());
  allow_shared_bytes(op, kernel, room);
  launch(op, kernel, grid, job, shape);
}

template <class T>
void leaf_products(const char* name, Cuda space, const batched::LeafProducts<T>& job) {
  const Operation op(name, space);
  const std::int64_t widest = max(job.X.cols, job.Y.cols);
  if (widest <= 8) return launch_leaf_products<2, 2>(op, job);
  if constexpr (Real<T>) {
    constexpr int cols = 16 / sizeof(T);
    widest <= 16 ? launch_leaf_products<4, cols>(op, job)
                 : launch_leaf_products<8, 2 * cols>(op, job);
  } else {
    launch_leaf_products<4, 4>(op, job);
  }
}

}  // namespace weft::detail::gpu
