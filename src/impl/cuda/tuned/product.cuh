// SpMV for a sliced matrix. A block takes a few windows, and each warp one slice at a time. The
// sums are put back into row order in shared memory. So y is written in whole cache lines, and a
// fused reduction reads its terms from there.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/dense/vector_view.hpp>
#include <weft/impl/cuda/primitives/for_each.cuh>
#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/primitives/reduce.cuh>
#include <weft/impl/cuda/primitives/tree.cuh>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/impl/cuda/tuned/long_rows.cuh>
#include <weft/impl/cuda/tuned/walk.cuh>
#include <weft/impl/generic/tuned/sliced/finisher.hpp>

namespace weft::detail::gpu {

/// The shared memory that one window needs.
template <class T>
inline constexpr std::size_t window_bytes =
    sliced::window_slices * sizeof(sliced::Header) +
    sliced::window_rows * (sizeof(sliced::LaneRow) + sizeof(T));

/// Fills `sums` for the short rows of `slices` slices. The slices of a window differ in length, so
/// a warp takes the next one from a shared counter whenever it is free.
template <bool EvictFirst, class Stored, class T>
__device__ void sum_slices(const sliced::Matrix<Stored>& A, const T* x, std::int64_t first,
                           int slices, sliced::Header* headers, T* sums) {
  using namespace sliced;
  __shared__ int next;
  auto* lane_rows = reinterpret_cast<LaneRow*>(headers + slices);
  // The headers' load is issued first, so that it is in flight during the copy below.
  const int word = min(thread_rank(), 2 * slices - 1);
  const int4 header_word = __ldcs(reinterpret_cast<const int4*>(A.pattern.headers + first) + word);
  copy_to_shared(A.pattern.lane_rows + first * lanes, slices * lanes * int{sizeof(LaneRow)},
                 lane_rows);
  if (word == thread_rank()) reinterpret_cast<int4*>(headers)[word] = header_word;
  if (thread_rank() == 0) next = static_cast<int>(blockDim.x) / warp_size;
  __syncthreads();

  for (int slice = warp_rank(); slice < slices; slice = __shfl_sync(whole_warp, slice, 0)) {
    const Header header = headers[slice];
    const LaneRow lane_row = lane_rows[slice * lanes + lane_rank()];
    const T sum = sum_lane<T, EvictFirst, Real<T>>(
        A, header, {lane_rank(), lane_row.length(), lane_row.length()}, header.steps, x);
    if (lane_row.length() != LaneRow::vacant)
      sums[(slice & -window_slices) * lanes + lane_row.place] = sum;
    if (lane_rank() == 0) slice = take_ticket(&next);
  }
}

template <bool EvictFirst, class Stored, class T, class Rows, class V>
__global__ void __launch_bounds__(1024)
    windows_kernel(sliced::Matrix<Stored> A, const T* x, const Packed<T>* leaf_sums, Rows rows,
                   Packed<V>* parts) {
  using namespace sliced;
  extern __shared__ int4 window_storage[];
  const Pattern& pattern = A.pattern;
  const auto threads = static_cast<int>(blockDim.x);
  const std::int64_t window = std::int64_t{blockIdx.x} * A.launch.windows;
  const std::int64_t first = window * window_rows;
  const int windows = static_cast<int>(min(pattern.windows - window, A.launch.windows));
  auto* sums = reinterpret_cast<T*>(window_storage);
  // x is read with plain loads, not read-only ones, because under programmatic dependent launch the
  // previous kernel may still be writing it when this one starts. With long rows, x was complete
  // before `leaves_kernel` began, so the sync can wait until the leaf sums are needed.
  if (pattern.long_count == 0) grid_dependency_sync();
  sum_slices<EvictFirst>(A, x, window * window_slices, windows * window_slices,
                         reinterpret_cast<Header*>(sums + windows * window_rows), sums);
  if (pattern.long_count > 0) {
    grid_dependency_sync();
    for (std::int64_t i = pattern.long_rows_before[window] + thread_rank();
         i < pattern.long_rows_before[window + windows]; i += threads) {
      sums[pattern.long_rows[i] - first] = leaf_sums[pattern.first_slots[i]].load_coherent();
    }
  }
  __syncthreads();

  const int count =
      static_cast<int>(min(pattern.rows - first, std::int64_t{windows} * window_rows));
  if (T* const y = rows.plain_output()) {
#pragma unroll 1
    for (int i = thread_rank(); i < count; i += threads) (y + first)[i] = sums[i];
    return;
  }
#pragma unroll 1
  for (int i = thread_rank(); i < count; i += threads) sums[i] = rows.update(first + i, sums[i]);
  if (!rows.reduces) return;
  __syncthreads();
  const auto term = [&](std::int64_t i) { return rows.term(first + i, sums[i]); };
  for (int w = warp_rank(); w < windows; w += threads / warp_size) {
    const V part =
        pattern.rows <= short_length
            ? join_short<V>(count, rows.reducer, term)
            : join_leaf(w * window_rows, leaf_length(count - w * window_rows), rows.reducer, term);
    if (lane_rank() == 0) parts[window + w] = Packed<V>::of(part);
  }
}

template <class Stored, class T, Finisher<T> Rows>
void multiply_sliced(const char* name, sliced::Matrix<Stored> A, VectorView<const T, Cuda> x,
                     const Rows& rows) {
  using V = typename decltype(Rows::reducer)::value_type;
  const sliced::Pattern& pattern = A.pattern;
  const Operation op(name, x.space());
  const bool strided = x.stride() != 1;
  const ScratchArrays<T, Packed<T>, Packed<V>> scratch(
      op, {strided ? x.size() : 0, pattern.leaf_count,
           rows.reduces ? tree_storage_size(pattern.windows) : 0});
  const auto [packed, leaf_sums, parts] = scratch.arrays();
  if (strided) map<T>(op, x.size(), ReadFrom<decltype(x)>{x}, WriteTo<T*>{packed});
  const T* gathered = strided ? packed : x.data();
  if (pattern.long_count > 0) sum_long_rows<T>(op, A, gathered, leaf_sums);

  // Complex products ignore `evict_first`, which would double the number of their kernels.
  auto kernel = windows_kernel<false, Stored, T, Rows, V>;
  if constexpr (Real<T>) {
    if (A.launch.evict_first) kernel = windows_kernel<true, Stored, T, Rows, V>;
  }
  A.launch.windows = min(A.launch.windows, static_cast<int>(48000 / window_bytes<T>));
  Grid grid = grid_for(div_up(pattern.windows, A.launch.windows), A.launch.threads);
  grid.shared_bytes = static_cast<std::size_t>(A.launch.windows) * window_bytes<T>;
  launch(op, kernel, dependent_launch(grid), A, gathered, leaf_sums, rows, parts);
  if (rows.reduces)
    join_tree(op, parts, pattern.windows, rows.reducer, CallFinish<Rows>{rows}, scratch.tickets());
}

}  // namespace weft::detail::gpu
