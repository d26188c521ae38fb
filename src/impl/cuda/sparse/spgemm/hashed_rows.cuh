// The columns of rows of middling length: a warp collects them in a hash table in shared memory.
#pragma once

#include <bit>
#include <cstdint>

#include <weft/impl/cuda/sparse/spgemm/terms.cuh>

namespace weft::detail::gpu {

// The most columns of a short row, and of a medium row or a piece.
inline constexpr int short_row = 128;
inline constexpr int medium_row = 512;

/// One warp's set of up to `Capacity` columns, with linear probing. A step is as slow as the
/// longest of its 32 probes, so by default the small table is kept emptier.
template <int Capacity, unsigned Size = Capacity == short_row ? 4 * Capacity : 2 * Capacity>
class alignas(16) ColumnSet {
 public:
  static constexpr unsigned size = Size;

  __device__ void clear() {
    for (unsigned i = threadIdx.x % warp_size; i < size / 4; i += warp_size)
      reinterpret_cast<int4*>(slots_)[i] = {no_column, no_column, no_column, no_column};
    __syncwarp();
  }

  /// Adds each lane's column, unless it is `no_column`, and returns its slot. It calls
  /// `keep(column, slot, count++)` for each that is new.
  template <class Keep>
  __device__ unsigned add(int column, int& count, const Keep& keep) {
    unsigned slot = home_of(column);
    int found = column;
    if (column != no_column) {
      while ((found = atomicCAS(slots_ + slot, no_column, column)) != no_column && found != column)
        slot = (slot + 1) % size;
    }
    const unsigned added = __ballot_sync(whole_warp, found != column);
    if (found != column) keep(column, slot, count + __popc(added & lanes_below()));
    count += __popc(added);
    return slot;
  }

  /// The set must have the column.
  [[nodiscard]] __device__ unsigned slot_of(int column) const {
    unsigned slot = home_of(column);
    while (slots_[slot] != column) slot = (slot + 1) % size;
    return slot;
  }

  /// Adds the columns of a row to an empty set. Returns their count, or stops at a count above
  /// `Capacity`.
  template <class Keep>
  __device__ int collect(const FactorPair& factors, int row, const Keep& keep) {
    const RowSpan a(factors.a_offsets, row);
    clear();
    int count = 0;
    const auto take = [&](int column) {
      add(column, count, keep);
      return count <= Capacity;
    };
    for (int first = 0; first < a.length; first += warp_size) {
      const Chunk chunk = chunk_at(factors, a, first, {});
      if (!for_each_step(chunk, 0, warp_size, LoadColumn{factors.b_columns}, take)) break;
    }
    return count;
  }

 private:
  static constexpr int shift = std::countl_zero(size - 1);

  __device__ static unsigned home_of(int column) {
    return static_cast<unsigned>(column) * 0x9e3779b1U >> shift;
  }

  int slots_[size];
};

/// Sorts the first `length` columns of a warp's padded list.
template <int Capacity>
__device__ void sort_list(int* list, int length) {
  constexpr int items = Capacity / warp_size;
  int keys[items];
  int* own = list + padded(lane_rank() * items);
  __syncwarp();
#pragma unroll
  for (int i = 0; i < items; ++i) keys[i] = lane_rank() * items + i < length ? own[i] : no_column;
  warp_sort(keys, length);
#pragma unroll
  for (int i = 0; i < items; ++i) own[i] = keys[i];
  __syncwarp();
}

/// Counts the listed rows, but for those that overflow the table, which it lists in `others`.
template <int Capacity>
__global__ void __launch_bounds__(row_warps* warp_size)
    count_hashed_kernel(FactorPair factors, const Piece* rows, std::int64_t count,
                        std::int64_t* lengths, PieceList others) {
  __shared__ ColumnSet<Capacity> sets[row_warps];
  if (warp_of_grid() >= count) return;
  const int row = rows[warp_of_grid()].row;
  const int length = sets[warp_rank()].collect(factors, row, [](int, unsigned, int) {});
  if (length > Capacity) return others.append(row, lane_rank() == 0);
  if (lane_rank() == 0) lengths[row] = length;
}

template <int Capacity>
__global__ void __launch_bounds__(row_warps* warp_size)
    hashed_columns_kernel(FactorPair factors, const Piece* rows, std::int64_t count,
                          ProductPattern C) {
  __shared__ ColumnSet<Capacity> sets[row_warps];
  __shared__ int lists[row_warps][padded(Capacity)];
  if (warp_of_grid() >= count) return;
  const int row = rows[warp_of_grid()].row;
  const RowSpan c(C.offsets, row);
  int* list = lists[warp_rank()];
  sets[warp_rank()].collect(
      factors, row, [=](int column, unsigned /*slot*/, int n) { list[padded(n)] = column; });
  sort_list<Capacity>(list, c.length);
  for (int i = lane_rank(); i < c.length; i += warp_size) C.columns[c.first + i] = list[padded(i)];
}

}  // namespace weft::detail::gpu
