// The columns of long rows: a block marks them in a bitmap in shared memory, which sorts them too.
// Where B has more columns than the bitmap has bits, it slides from window to window.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/sparse/spgemm/terms.cuh>

namespace weft::detail::gpu {

inline constexpr int bitmap_warps = 8;
inline constexpr int bitmap_threads = bitmap_warps * warp_size;

/// The words of the bitmap, which are as many for each thread.
__host__ __device__ inline int bitmap_words(const FactorPair& factors) {
  constexpr int most_for_thread = 32;
  return min((factors.cols - 1) / (32 * bitmap_threads) + 1, most_for_thread) * bitmap_threads;
}

/// The row's first column from `from` on, or `no_column`. The whole block must call.
__device__ inline int next_column(const FactorPair& factors, RowSpan a, int from) {
  __shared__ int least;
  if (thread_rank() == 0) least = no_column;
  __syncthreads();
  int own = no_column;
  for (int k = thread_rank(); k < a.length; k += bitmap_threads) {
    const EntryRange rest = clip(factors, row_of_b(factors, a.first + k), {from, no_column});
    if (rest.begin < rest.end) own = min(own, __ldg(factors.b_columns + rest.begin));
  }
  if (own != no_column) atomicMin(&least, own);
  __syncthreads();
  const int found = least;
  __syncthreads();
  return found;
}

/// Sets the bit of each of the row's columns in the window.
__device__ inline void mark_columns(const FactorPair& factors, RowSpan a, Window window,
                                    unsigned* bitmap) {
  const auto mark = [&](int column) {
    const int bit = column - window.first;
    if (column != no_column) atomicOr(bitmap + bit / 32, 1U << bit % 32);
    return true;
  };
  // The warps share out the chunks if there are enough, and otherwise the steps of each.
  const bool by_chunks = a.length >= 4 * bitmap_threads;
  const int own = warp_rank() * warp_size;
  for (int first = by_chunks ? own : 0; first < a.length;
       first += by_chunks ? bitmap_threads : warp_size) {
    for_each_step(chunk_at(factors, a, first, window), by_chunks ? 0 : own,
                  by_chunks ? warp_size : bitmap_threads, LoadColumn{factors.b_columns}, mark);
  }
}

/// Returns how many bits are set. If there is an `out`, it lists their columns there. The whole
/// block must call.
__device__ inline int read_columns(const unsigned* bitmap, int words, int first_column, int* out) {
  __shared__ int counts[bitmap_warps];
  const int share = words / bitmap_warps;
  const int begin = warp_rank() * share + lane_rank(), end = (warp_rank() + 1) * share;
  int count = 0;
  for (int w = begin; w < end; w += warp_size) count += __popc(bitmap[w]);
  count = inclusive_sum(count);
  if (lane_rank() == warp_size - 1) counts[warp_rank()] = count;
  __syncthreads();
  int before = 0, total = 0;
  for (int warp = 0; warp < bitmap_warps; ++warp) {
    if (warp == warp_rank()) before = total;
    total += counts[warp];
  }
  for (int w = begin; out != nullptr && w < end; w += warp_size) {
    unsigned word = bitmap[w];
    if (!__any_sync(whole_warp, word != 0)) continue;
    const int through = inclusive_sum(__popc(word));
    for (int place = before + through - __popc(word); word != 0; word &= word - 1)
      out[place++] = first_column + 32 * w + (__ffs(static_cast<int>(word)) - 1);
    before += from_last_lane(through);
  }
  __syncthreads();
  return total;
}

/// Counts the listed rows if there are `lengths`, and otherwise writes their columns.
template <int Threads>
__global__ void __launch_bounds__(Threads)
    long_rows_kernel(FactorPair factors, const Piece* rows, std::int64_t* lengths,
                     ProductPattern C) {
  extern __shared__ unsigned bitmap[];
  const int row = rows[blockIdx.x].row, words = bitmap_words(factors), bits = 32 * words;
  const RowSpan a(factors.a_offsets, row);
  const bool slides = factors.cols > bits;
  int length = 0;
  for (int first = slides ? next_column(factors, a, 0) : 0; first != no_column;) {
    const bool is_last = factors.cols - first <= bits;
    const int last = is_last ? factors.cols - 1 : first + bits - 1;
    for (int w = thread_rank(); w < words; w += Threads) bitmap[w] = 0;
    __syncthreads();
    mark_columns(factors, a, slides ? Window{first, last} : Window{}, bitmap);
    __syncthreads();
    length += read_columns(bitmap, words, first,
                           lengths != nullptr ? nullptr : C.columns + C.offsets[row] + length);
    first = is_last ? no_column : next_column(factors, a, last + 1);
  }
  if (lengths != nullptr && thread_rank() == 0) lengths[row] = length;
}

}  // namespace weft::detail::gpu
