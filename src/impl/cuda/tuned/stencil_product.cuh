// SpMV and SpMM for a stencil matrix. No load depends on another, but for those of the rows' kinds.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/impl/cuda/sparse/block_parts.cuh>
#include <weft/impl/cuda/tuned/walk.cuh>
#include <weft/impl/cuda/tuned/windows.cuh>
#include <weft/tuned/detail/stencil.hpp>

namespace weft::detail::gpu {

/// Adds to `sums` the dot products, in `T`, of `Count` rows with x. They are `apart` from each
/// other. A row past the last gets any value.
template <class T, int Count, class Stored, class X, class V>
__device__ void sum_stencil_rows(const stencil::Matrix<Stored>& A, unsigned first, unsigned apart,
                                 const X& x, V (&sums)[Count]) {
  constexpr int batch = 4;  // the diagonals whose loads are in flight at once
  const stencil::Pattern& pattern = A.pattern;
  const auto last_row = static_cast<unsigned>(pattern.rows - 1),
             last_column = static_cast<unsigned>(pattern.cols - 1);
  const Stored* values[Count];
#pragma unroll
  for (int r = 0; r < Count; ++r)
    values[r] = A.values + pattern.place_of(min(first + r * apart, last_row));
#pragma unroll 1
  for (int done = 0; done < pattern.diagonals; done += batch) {
    Stored value[batch][Count];
    V gathered[batch][Count];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int d = min(done + i, pattern.diagonals - 1);
#pragma unroll
      for (int r = 0; r < Count; ++r) {
        // A column that is out of range, on either side, belongs to a hole.
        gathered[i][r] =
            x[min(first + r * apart + static_cast<unsigned>(pattern.offsets[d]), last_column)];
        value[i][r] = read_only<false>(values[r] + pattern.starts[d]);
      }
    }
    __syncwarp();  // or ptxas moves each load down to its use
#pragma unroll
    for (int i = 0; i < batch; ++i) {
#pragma unroll
      for (int r = 0; r < Count; ++r) {
        const V term = mul(T(value[i][r]), gathered[i][r]);
        if (done + i < pattern.diagonals && !stencil::is_hole(value[i][r]))
          sums[r] = add(sums[r], term);
      }
    }
  }
}

template <class T>
inline constexpr int stencil_windows = sizeof(T) <= 8 ? 2 : 1;

/// A block takes a few windows, and a thread one row of each.
template <class Stored, class T, class Rows, class V>
__global__ void __launch_bounds__(leaf_size, sizeof(T) <= 8 ? 5 : 4)
    stencil_kernel(const __grid_constant__ stencil::Matrix<Stored> A, Strided<T> x, Rows rows,
                   Packed<V>* parts) {
  constexpr int windows = stencil_windows<T>;
  __shared__ Packed<T> updated[windows * leaf_size];
  grid_dependency_sync();
  const unsigned first = blockIdx.x * windows * leaf_size;
  const auto count = static_cast<int>(min(A.pattern.rows - first, windows * leaf_size));
  T sums[windows]{};
  sum_stencil_rows<T>(A, first + threadIdx.x, leaf_size, x, sums);
  T* const y = rows.plain_output();
#pragma unroll
  for (int w = 0; w < windows; ++w) {
    const int i = w * leaf_size + thread_rank();
    if (i >= count) break;
    if (y != nullptr) {
      y[first + i] = sums[w];
    } else {
      updated[i] = Packed<T>::of(rows.update(first + i, sums[w]));
    }
  }
  if (!rows.reduces) return;
  __syncthreads();
  reduce_windows(rows, A.pattern.rows, first / leaf_size, count,
                 reinterpret_cast<const T*>(updated), parts);
}

template <class Stored, class T, Finisher<T> Rows, class V>
void launch_windows(const Operation& op, const stencil::Matrix<Stored>& A, Strided<T> x,
                    const Rows& rows, Packed<T>* /*spare*/, Packed<V>* parts) {
  const Grid grid = grid_for(div_up(A.pattern.rows, stencil_windows<T> * leaf_size), leaf_size);
  launch(op, stencil_kernel<Stored, T, Rows, V>, dependent_launch(grid), A, x, rows, parts);
}

/// A team of threads shares each row, as sparse/block_parts.cuh describes.
template <class X, class T, class Stored>
__global__ void __launch_bounds__(block_product_threads, 4)
    block_stencil_kernel(const __grid_constant__ stencil::Matrix<Stored> A, Spmm<T, Cuda> product,
                         Teams teams) {
  const auto [group, pass, strip] = teams.task_in(blockIdx.x);
  const auto row = static_cast<unsigned>(group * lanes + teams.lane_in(strip));
  const Part<T> part = teams.columns_in(pass, product);
  PartSums<T> sums[1]{};
  sum_stencil_rows<T>(A, row, 0, X(part), sums);
  if (row < A.pattern.rows && teams.part_in(pass) < teams.parts) teams.update(part, row, sums[0]);
}

template <class Stored, class T>
void multiply_block(const stencil::Matrix<Stored>& A, const Spmm<T, Cuda>& product) {
  const Operation op("spmm", product.Y.space());
  for_each_piece(
      product, [&]<class X>(std::type_identity<X>, const Spmm<T, Cuda>& piece, Teams teams) {
        launch(op, block_stencil_kernel<X, T, Stored>,
               grid_for(teams.blocks_for(div_up(A.pattern.rows, lanes)), block_product_threads), A,
               piece, teams);
      });
}

}  // namespace weft::detail::gpu
