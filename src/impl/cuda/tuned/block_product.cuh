// SpMM for a sliced matrix. A team of threads shares each lane (see sparse/block_parts.cuh), so one
// warp covers only a strip of its slice's 32 lanes.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/impl/cuda/sparse/block_parts.cuh>
#include <weft/impl/cuda/tuned/long_rows.cuh>
#include <weft/impl/cuda/tuned/walk.cuh>
#include <weft/impl/generic/tuned/finisher.hpp>

namespace weft::detail::gpu {

/// Multiplies the short rows. The warps that share a slice are neighbours, so that all but the
/// first find it in a cache.
template <class X, class T, class Stored>
__global__ void __launch_bounds__(block_product_threads, 4)
    block_rows_kernel(sliced::Matrix<Stored> A, Spmm<T, Cuda> product, Teams teams) {
  using namespace sliced;
  const auto [slice, pass, strip] = teams.task_in(blockIdx.x);
  const int lane = teams.lane_in(strip);
  const Part<T> part = teams.columns_in(pass, product);
  const Header header = A.pattern.headers[slice];
  const LaneRow lane_row = A.pattern.lane_rows[slice * lanes + lane];
  const int voted = A.pattern.lane_rows[slice * lanes + lane_rank()].length();
  const auto sums = sum_lane<T, Steps<>>(A, header, {lane, lane_row.length(), voted},
                                         __shfl_sync(whole_warp, lane_row.length(), 0), X(part));
  if (lane_row.length() != LaneRow::vacant && teams.part_in(pass) < teams.parts)
    teams.update(part, slice / window_slices * window_rows + lane_row.place, sums);
}

/// Sums each leaf of the long rows into `leaf_sums`, for `join_leaves` to add up.
template <class X, class T, class Stored>
__global__ void __launch_bounds__(block_product_threads, 4)
    block_leaves_kernel(sliced::Matrix<Stored> A, Spmm<T, Cuda> product, Teams teams,
                        Packed<PartSums<T>>* leaf_sums) {
  launch_dependents();
  const auto [group, pass, strip] = teams.task_in(blockIdx.x);
  const std::int64_t leaf = min(group, A.pattern.leaf_count - 1);
  const int lane = teams.lane_in(strip);
  const sliced::Header header = A.pattern.headers[A.pattern.row_slices() + leaf];
  const std::int64_t slot = A.pattern.leaves[leaf].slot;
  const Walker walker{lane, header.leaf_length(lane), header.leaf_length(lane_rank())};
  const auto sums = join_strips(teams, sum_lane<T, Steps<>>(A, header, walker, header.steps,
                                                            X(teams.columns_in(pass, product))));
  const int part = pass * teams.strips() + strip;
  if (lane_rank() == 0 && part < teams.parts && group == leaf) {
    leaf_sums[part * A.pattern.leaf_count + slot] = Packed<PartSums<T>>::of(sums);
  }
}

template <class T>
struct StoreLongRow {
  Spmm<T, Cuda> product;
  const std::int64_t* long_rows;

  __device__ void operator()(std::int64_t i, unsigned part, const PartSums<T>& sums) const {
    Part<T>{product, std::int64_t{part} * part_width<T>}(long_rows[i], sums);
  }
};

template <class Stored, class T>
void multiply_block(const sliced::Matrix<Stored>& A, const Spmm<T, Cuda>& product) {
  const Operation op("spmm", product.Y.space());
  const sliced::Pattern& pattern = A.pattern;
  for_each_piece(
      product, [&]<class X>(std::type_identity<X>, const Spmm<T, Cuda>& piece, Teams teams) {
        launch(op, block_rows_kernel<X, T, Stored>,
               grid_for(teams.blocks_for(pattern.row_slices()), block_product_threads), A, piece,
               teams);
        if (pattern.long_count == 0) return;
        const ScratchArrays<Packed<PartSums<T>>> scratch(op, {teams.parts * pattern.leaf_count});
        const auto [leaf_sums] = scratch.arrays();
        launch(op, block_leaves_kernel<X, T, Stored>,
               grid_for(teams.blocks_for(pattern.leaf_count), block_product_threads), A, piece,
               teams, leaf_sums);
        join_leaves(op, pattern, leaf_sums, teams.parts, StoreLongRow<T>{piece, pattern.long_rows});
      });
}

}  // namespace weft::detail::gpu
