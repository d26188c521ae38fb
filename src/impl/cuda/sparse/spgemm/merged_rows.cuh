// Short rows: a thread merges the few sorted rows of B in its registers, with no table and no sort.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/sparse/spgemm/terms.cuh>

namespace weft::detail::gpu {

inline constexpr int merge_threads = 128;
// A thread's loads aren't coalesced, so with more terms or columns than these, a warp is faster.
inline constexpr int most_merged_terms = 128;
inline constexpr int most_merged_columns = 48;

/// Whether this lane merges its row. A warp with few rows that suit merging leaves them all to the
/// other kernels. The whole warp must call.
__device__ inline bool votes_to_merge(const FactorPair& factors, bool suits) {
  return __popc(__ballot_sync(whole_warp, suits)) >= warp_size / 4 && suits &&
         factors.b_is_canonical;
}

/// The same, once the row's length in C is known.
__device__ inline bool is_merged(const FactorPair& factors, int ways, RowSpan a, RowSpan c) {
  return votes_to_merge(factors,
                        c.length > 0 && c.length <= most_merged_columns && a.length <= ways);
}

/// A merge of up to `Ways` canonical rows of B.
template <int Ways>
class RowMerge {
 public:
  __device__ RowMerge(const FactorPair& factors, RowSpan a) : factors_(factors) {
#pragma unroll
    for (int w = 0; w < Ways; ++w)
      rest_[w] = w < a.length ? row_of_b(factors, a.first + w) : EntryRange{};
  }

  [[nodiscard]] __device__ std::int64_t terms() const {
    std::int64_t count = 0;
#pragma unroll
    for (const EntryRange& rest : rest_) count += rest.end - rest.begin;
    return count;
  }

  __device__ void start() {
#pragma unroll
    for (int w = 0; w < Ways; ++w) load_head(w);
  }

  /// The next column, or `no_column`.
  [[nodiscard]] __device__ int front() const {
    int least = no_column;
#pragma unroll
    for (const int head : heads_) least = min(least, head);
    return least;
  }

  /// Passes the front column, and calls `take(way, entry_of_b)` for each of its terms, in order.
  template <class Take>
  __device__ void pop(int column, const Take& take) {
#pragma unroll
    for (int w = 0; w < Ways; ++w) {
      if (heads_[w] != column) continue;
      take(w, rest_[w].begin++);
      load_head(w);
    }
  }

 private:
  __device__ void load_head(int w) {
    heads_[w] =
        rest_[w].begin < rest_[w].end ? __ldg(factors_.b_columns + rest_[w].begin) : no_column;
  }

  const FactorPair& factors_;
  EntryRange rest_[Ways];
  int heads_[Ways];
};

/// The row of this thread, or -1.
__device__ inline int row_of_thread(const FactorPair& factors) {
  const std::int64_t row = std::int64_t{blockIdx.x} * merge_threads + thread_rank();
  return row < factors.rows ? static_cast<int>(row) : -1;
}

/// Counts the rows that suit merging, and lists the others.
template <int Ways>
__global__ void __launch_bounds__(merge_threads)
    count_merged_kernel(FactorPair factors, std::int64_t* lengths, PieceList others) {
  const int row = row_of_thread(factors);
  const RowSpan a = row >= 0 ? RowSpan(factors.a_offsets, row) : RowSpan();
  RowMerge<Ways> merge(factors, a.length <= Ways ? a : RowSpan());
  const bool is_empty = a.length <= Ways && merge.terms() == 0;
  const bool merges =
      votes_to_merge(factors, !is_empty && a.length <= Ways && merge.terms() <= most_merged_terms);
  others.append(row, !merges && !is_empty && a.length <= RowProduct::longest_row);
  if (!merges) return;
  merge.start();
  int length = 0;
  for (int column = merge.front(); column != no_column; column = merge.front(), ++length)
    merge.pop(column, [](int /*way*/, int /*entry*/) {});
  lengths[row] = length;
}

/// Writes the values of the merged rows unless `T` is void, and their columns if `C` has any. The
/// entries pass through shared memory, so that a run of each row is stored together.
template <int Ways, class T>
__global__ void __launch_bounds__(merge_threads)
    fill_merged_kernel(FactorPair factors, ProductPattern C, ProductValues<T> values) {
  constexpr bool has_values = !std::is_void_v<T>;
  using Sum = std::conditional_t<has_values, T, float>;
  constexpr int run = 8;
  __shared__ int columns[merge_threads][run + 1];
  __shared__ Packed<Sum> sums[has_values ? merge_threads : 1][run + 1];
  __shared__ std::int64_t firsts[merge_threads];

  const int row = row_of_thread(factors);
  RowSpan a = row >= 0 ? RowSpan(factors.a_offsets, row) : RowSpan();
  RowSpan c = row >= 0 ? RowSpan(C.offsets, row) : RowSpan();
  if (!is_merged(factors, Ways, a, c)) a = c = {};
  firsts[thread_rank()] = c.first;
  RowMerge<Ways> merge(factors, a);
  [[maybe_unused]] Sum factors_of_a[Ways];
  if constexpr (has_values) {
#pragma unroll
    for (int w = 0; w < Ways; ++w) factors_of_a[w] = w < a.length ? values.a[a.first + w] : T{};
  }
  merge.start();

  for (int done = 0; __any_sync(whole_warp, done < c.length); done += run) {
#pragma unroll 1
    for (int i = 0; i < min(run, c.length - done); ++i) {
      const int column = columns[thread_rank()][i] = merge.front();
      if constexpr (has_values) {
        // All the loads are issued before any is used.
        T factors_of_b[Ways];
        unsigned taken = 0;
        merge.pop(column, [&](int way, int entry) {
          factors_of_b[way] = value_of_b(factors, values.b, entry);
          taken |= 1U << way;
        });
        T sum = empty_sum<T>();
#pragma unroll
        for (int w = 0; w < Ways; ++w) {
          if ((taken >> w & 1) != 0) sum = add(sum, mul(factors_of_a[w], factors_of_b[w]));
        }
        sums[thread_rank()][i] = Packed<T>::of(sum);
      } else {
        merge.pop(column, [](int /*way*/, int /*entry*/) {});
      }
    }
    __syncwarp();
#pragma unroll
    for (int pass = 0; pass < run; ++pass) {
      const int lane = pass * (warp_size / run) + lane_rank() / run, i = lane_rank() % run;
      const int thread = thread_rank() - lane_rank() + lane;
      if (done + i >= __shfl_sync(whole_warp, c.length, lane)) continue;
      const std::int64_t place = firsts[thread] + done + i;
      if (C.columns != nullptr) C.columns[place] = columns[thread][i];
      if constexpr (has_values) values.c[place] = sums[thread][i].get();
    }
    __syncwarp();
  }
}

}  // namespace weft::detail::gpu
