// The columns of rows of middling length: a warp collects them in a hash table in shared memory.
#pragma once

#include <bit>
#include <cstdint>

#include <weft/impl/cuda/sparse/spgemm/terms.cuh>

namespace weft::detail::gpu {

// The most columns of a short row, and of a medium row or a piece.
inline constexpr int short_row = 128;
inline constexpr int medium_row = 512;

/// One warp's set of up to `Capacity` columns, with linear probing.
template <int Capacity>
struct alignas(16) ColumnSet {
  // A step is as slow as the longest of its 32 probes, so the small table is kept emptier.
  static constexpr unsigned size = Capacity == short_row ? 4 * Capacity : 2 * Capacity;
  static constexpr int shift = std::countl_zero(size - 1);
  int slots[size];

  /// Calls `keep(column, n)` for the `n`th distinct column of a row. Returns their count, or stops
  /// at a count above `Capacity`.
  template <class Keep>
  __device__ int collect(const FactorPair& factors, int row, const Keep& keep) {
    const RowSpan a(factors.a_offsets, row);
    for (unsigned i = threadIdx.x % warp_size; i < size / 4; i += warp_size)
      reinterpret_cast<int4*>(slots)[i] = {no_column, no_column, no_column, no_column};
    __syncwarp();
    int count = 0;
    const auto take = [&](int column) {
      const bool is_new = column != no_column && insert(column);
      const unsigned added = __ballot_sync(whole_warp, is_new);
      if (is_new) keep(column, count + __popc(added & lanes_below()));
      count += __popc(added);
      return count <= Capacity;
    };
    for (int first = 0; first < a.length; first += warp_size) {
      const Chunk chunk = chunk_at(factors, a, first, {});
      if (!for_each_step(chunk, 0, warp_size, LoadColumn{factors.b_columns}, take)) break;
    }
    return count;
  }

 private:
  __device__ bool insert(int column) {
    for (unsigned slot = static_cast<unsigned>(column) * 0x9e3779b1U >> shift;;
         slot = (slot + 1) % size) {
      const int found = atomicCAS(slots + slot, no_column, column);
      if (found == no_column || found == column) return found == no_column;
    }
  }
};

/// Counts the listed rows, but for those that overflow the table, which it lists in `others`.
template <int Capacity>
__global__ void __launch_bounds__(row_warps* warp_size)
    count_hashed_kernel(FactorPair factors, const Piece* rows, std::int64_t count,
                        std::int64_t* lengths, PieceList others) {
  __shared__ ColumnSet<Capacity> sets[row_warps];
  if (warp_of_grid() >= count) return;
  const int row = rows[warp_of_grid()].row;
  const int length = sets[warp_rank()].collect(factors, row, [](int /*column*/, int /*n*/) {});
  if (length > Capacity) return others.append(row, lane_rank() == 0);
  if (lane_rank() == 0) lengths[row] = length;
}

template <int Capacity>
__global__ void __launch_bounds__(row_warps* warp_size)
    hashed_columns_kernel(FactorPair factors, const Piece* rows, std::int64_t count,
                          ProductPattern C) {
  constexpr int items = Capacity / warp_size;
  __shared__ ColumnSet<Capacity> sets[row_warps];
  __shared__ int lists[row_warps][padded(Capacity)];
  if (warp_of_grid() >= count) return;
  const int row = rows[warp_of_grid()].row;
  const RowSpan c(C.offsets, row);
  int* list = lists[warp_rank()];
  sets[warp_rank()].collect(factors, row, [=](int column, int n) { list[padded(n)] = column; });
  __syncwarp();

  int keys[items];
  int* own = list + padded(lane_rank() * items);
#pragma unroll
  for (int i = 0; i < items; ++i) keys[i] = lane_rank() * items + i < c.length ? own[i] : no_column;
  warp_sort(keys, c.length);
#pragma unroll
  for (int i = 0; i < items; ++i) own[i] = keys[i];
  __syncwarp();
  for (int i = lane_rank(); i < c.length; i += warp_size) C.columns[c.first + i] = list[padded(i)];
}

}  // namespace weft::detail::gpu
