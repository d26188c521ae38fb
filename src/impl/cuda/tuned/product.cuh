// SpMV for a sliced matrix. A block takes a few windows, and each warp one slice at a time. The
// sums are put back into row order in shared memory. So y is written in whole cache lines, and a
// fused reduction reads its terms from there.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/tuned/long_rows.cuh>
#include <weft/impl/cuda/tuned/walk.cuh>
#include <weft/impl/cuda/tuned/windows.cuh>

namespace weft::detail::gpu {

/// The shared memory that one window needs.
template <class T>
inline constexpr std::size_t window_bytes =
    sliced::window_slices * sizeof(sliced::Header) +
    sliced::window_rows * (sizeof(sliced::LaneRow) + sizeof(T));

/// Fills `sums` for the short rows of `slices` slices. The slices of a window differ in length, so
/// a warp takes the next one from a shared counter whenever it is free.
template <sliced::Walk How, class Stored, class T>
__device__ void sum_slices(const sliced::Matrix<Stored>& A, Strided<T> x, std::int64_t first,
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
    const T sum = sum_lane<T, Steps<How == Walk::streaming, Real<T>, Real<T> && How != Walk::light,
                                    How == Walk::light ? 4 : 0>>(
        A, header, {lane_rank(), lane_row.length(), lane_row.length()}, header.steps, x);
    if (lane_row.length() != LaneRow::vacant)
      sums[(slice & -window_slices) * lanes + lane_row.place] = sum;
    if (lane_rank() == 0) slice = take_ticket(&next);
  }
}

// Unless it is told that one block is enough, ptxas saves registers by serialising the gathers.
template <sliced::Walk How, class Stored, class T, class Rows, class V>
__global__ void __launch_bounds__(How == sliced::Walk::light ? 512 : 1024,
                                  How == sliced::Walk::light ? sizeof(T) <= 4 ? 4 : 3 : 1)
    windows_kernel(sliced::Matrix<Stored> A, Strided<T> x, const Packed<T>* leaf_sums, Rows rows,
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
  sum_slices<How>(A, x, window * window_slices, windows * window_slices,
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
  reduce_windows(rows, pattern.rows, window, count, sums, parts);
}

/// Queues the product. `leaf_sums` is scratch memory, with an element for each leaf.
template <class Stored, class T, Finisher<T> Rows, class V>
void launch_windows(const Operation& op, sliced::Matrix<Stored> A, Strided<T> x, const Rows& rows,
                    Packed<T>* leaf_sums, Packed<V>* parts) {
  if (A.pattern.long_count > 0) sum_long_rows<T>(op, A, x, leaf_sums);
  // Complex products have one kernel, since each is slow to compile.
  using enum sliced::Walk;
  auto kernel = windows_kernel<cached, Stored, T, Rows, V>;
  if constexpr (Real<T>) {
    if (A.launch.walk == streaming) kernel = windows_kernel<streaming, Stored, T, Rows, V>;
    if (A.launch.walk == light) kernel = windows_kernel<light, Stored, T, Rows, V>;
  }
  A.launch.windows = min(A.launch.windows, static_cast<int>(48000 / window_bytes<T>));
  Grid grid = grid_for(div_up(A.pattern.windows, A.launch.windows), A.launch.threads);
  grid.shared_bytes = static_cast<std::size_t>(A.launch.windows) * window_bytes<T>;
  launch(op, kernel, dependent_launch(grid), A, x, leaf_sums, rows, parts);
}

}  // namespace weft::detail::gpu
