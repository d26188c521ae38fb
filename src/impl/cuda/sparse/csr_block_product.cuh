// SpMM for a CSR matrix. In the first kernel, a team of threads sums each short row, and lists the
// leaves of each long one. The second kernel sums those leaves, and the warp that finishes a row's
// last leaf adds them up.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/impl/cuda/sparse/block_parts.cuh>
#include <weft/sparse/detail/any_csr.hpp>

namespace weft::detail {

namespace gpu {

struct ListedLeaf {
  std::int64_t row;
  std::int64_t first_slot;  // where that row's leaves begin in the list
};

/// The work list of the long rows' leaves, in scratch memory. `room` bounds the number of leaves of
/// any matrix with this many entries.
template <class T>
struct LeafList {
  std::int64_t room;
  ListedLeaf* leaves;
  Packed<PartSums<T>>* sums;  // for each part and leaf
  unsigned* tickets;          // likewise
  unsigned* count;
  unsigned* blocks_done;
};

/// The sum of `count` entries from `first`, `stride` apart.
template <class T, class Stored, class X>
__device__ PartSums<T> sum_entries(const AnyCsr<Stored, Cuda>& A, std::int64_t first, int count,
                                   int stride, const X& x) {
  constexpr int batch = 4;
  PartSums<T> sum{};
#pragma unroll 1
  for (int done = 0; done < count; done += batch) {
    Stored value[batch];
    PartSums<T> gathered[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int ahead = min(done + i, count - 1) * stride;
      const std::int64_t k = first + ahead;
      value[i] = A.values[k];
      gathered[i] = x[A.columns[k]];
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (done + i < count) sum = add(sum, mul(T(value[i]), gathered[i]));
    }
  }
  return sum;
}

template <class X, class T, class Stored>
__global__ void __launch_bounds__(block_product_threads, 4)
    csr_block_rows_kernel(AnyCsr<Stored, Cuda> A, Spmm<T, Cuda> product, Teams teams,
                          LeafList<T> list) {
  const auto [group, pass, strip] = teams.task_in(blockIdx.x);
  const std::int64_t row = group * lanes + teams.lane_in(strip);
  if (row >= A.rows || teams.part_in(pass) >= teams.parts) return;
  const std::int64_t first = A.offsets[row];
  const std::int64_t length = A.offsets[row + 1] - first;
  if (length <= short_length) {
    const Part<T> part = teams.columns_in(pass, product);
    teams.update(part, row, sum_entries<T>(A, first, static_cast<int>(length), 1, X(part)));
  } else if (teams.part_in(pass) == 0) {
    const auto leaves = static_cast<unsigned>(div_up(length, leaf_size));
    const unsigned slot = atomicAdd(list.count, leaves);
    for (unsigned i = 0; i < leaves; ++i) list.leaves[slot + i] = {row, slot};
  }
}

template <class X, class T, class Stored>
__global__ void __launch_bounds__(block_product_threads, 4)
    csr_block_leaves_kernel(AnyCsr<Stored, Cuda> A, Spmm<T, Cuda> product, Teams teams,
                            LeafList<T> list) {
  const std::int64_t count = *list.count;
  if (count == 0) return;
  for (std::int64_t block = blockIdx.x; block < teams.blocks_for(count); block += gridDim.x) {
    const auto [slot, pass, strip] = teams.task_in(block);
    const ListedLeaf leaf = list.leaves[min(slot, count - 1)];
    const std::int64_t begin = A.offsets[leaf.row];
    const std::int64_t end = A.offsets[leaf.row + 1];
    const std::int64_t first = begin + (slot - leaf.first_slot) * leaf_size;
    const int lane = teams.lane_in(strip);
    const int steps = slot < count ? (leaf_length(end - first) - lane + lanes - 1) / lanes : 0;
    const auto sums = join_strips(
        teams, sum_entries<T>(A, first + lane, steps, lanes, X(teams.columns_in(pass, product))));
    __syncthreads();

    const std::int64_t part = pass * teams.strips() + strip;
    if (slot >= count || part >= teams.parts) continue;
    const std::int64_t leaves = div_up(end - begin, leaf_size);
    const std::int64_t home = part * list.room + leaf.first_slot;
    if (lane_rank() == 0) list.sums[part * list.room + slot] = Packed<PartSums<T>>::of(sums);
    if (!__any_sync(whole_warp,
                    lane_rank() == 0 &&
                        is_last_to_arrive(list.tickets + home, 1, static_cast<unsigned>(leaves))))
      continue;
    __syncwarp();
    const auto total = join_in_place(list.sums + home, leaves, Sum<PartSums<T>>{});
    if (lane_rank() == 0) Part<T>{product, part * part_width<T>}(leaf.row, total);
  }
  __syncthreads();
  if (thread_rank() == 0 && is_last_to_arrive(list.blocks_done, 1, gridDim.x)) *list.count = 0;
}

}  // namespace gpu

template <class T, class Stored>
void multiply_csr_block(const AnyCsr<Stored, Cuda>& A, const Spmm<T, Cuda>& product) {
  using namespace gpu;
  const Operation op("spmm", product.Y.space());
  for_each_piece(
      product, [&]<class X>(std::type_identity<X>, const Spmm<T, Cuda>& piece, Teams teams) {
        const std::int64_t room = A.entries() / short_length;
        const ScratchArrays<ListedLeaf, Packed<PartSums<T>>> scratch(
            op, {room + 1, room * teams.parts}, room * teams.parts + 2);
        const auto [leaves, sums] = scratch.arrays();
        const LeafList<T> list{
            room, leaves, sums, scratch.tickets() + 2, scratch.tickets(), scratch.tickets() + 1};
        launch(op, csr_block_rows_kernel<X, T, Stored>,
               grid_for(teams.blocks_for(div_up(A.rows, lanes)), block_product_threads), A, piece,
               teams, list);
        if (room == 0) return;
        const auto kernel = csr_block_leaves_kernel<X, T, Stored>;
        launch(op, kernel,
               grid_for(teams.blocks_for(room), block_product_threads,
                        resident_blocks(op, kernel, block_product_threads)),
               A, piece, teams, list);
      });
}

}  // namespace weft::detail
