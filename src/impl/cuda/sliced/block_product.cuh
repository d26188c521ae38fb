// The product of a sliced matrix and a block of vectors. A thread sums 16 bytes of a row of Y.
// Where X is row-major, a team of neighbouring threads shares a lane, and so gathers a row of X in
// one piece. A warp then walks only a strip of its slice.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include <weft/detail/products.hpp>
#include <weft/impl/cuda/scratch.hpp>
#include <weft/impl/cuda/sliced/long_rows.cuh>
#include <weft/impl/cuda/sliced/walk.cuh>
#include <weft/impl/generic/row_updates.hpp>
#include <weft/impl/generic/sliced/kernels.hpp>

namespace weft::detail {

namespace gpu {

inline constexpr int block_product_threads = 256;

template <class T>
inline constexpr int part_width = 16 / static_cast<int>(sizeof(T));
template <class T>
using PartSums = Several<T, part_width<T>>;
template <class T>
using Part = Columns<T, part_width<T>, Cuda>;

/// A part of X that one aligned load reads.
template <class T>
struct AlignedPart {
  const int4* data;
  unsigned stride;

  __device__ AlignedPart(const Part<T>& part)
      : data(settled(reinterpret_cast<const int4*>(part.product.X.data() + part.first))),
        stride(static_cast<unsigned>(part.product.X.stride(0) / part_width<T>)) {}

  __device__ PartSums<T> operator[](unsigned row) const {
    const int4 word = __ldg(data + std::uint64_t{row} * stride);
    PartSums<T> x;
    memcpy(static_cast<void*>(&x), &word, sizeof(x));
    return x;
  }
};

/// Any other.
template <class T>
struct StridedPart {
  const T* columns[part_width<T>];
  std::int64_t stride;

  __device__ StridedPart(const Part<T>& part) : stride(part.product.X.stride(0)) {
    const auto& X = part.product.X;
#pragma unroll
    for (int j = 0; j < part_width<T>; ++j)
      columns[j] = &X(0, lesser(part.first + j, X.cols() - 1));
  }

  __device__ PartSums<T> operator[](unsigned row) const {
    PartSums<T> x;
#pragma unroll
    for (int j = 0; j < part_width<T>; ++j) x.at[j] = columns[j][row * stride];
    return x;
  }
};

/// How the `parts` of a row are shared: `1 << team_bits` threads to a lane, and `passes` warps.
struct Teams {
  int parts;
  int team_bits;
  int passes;

  [[nodiscard]] __device__ int strips() const { return 1 << team_bits; }
  [[nodiscard]] __device__ int lane_in(int strip) const {
    return (strip * warp_size + lane_rank()) >> team_bits;
  }
  [[nodiscard]] __device__ int part_in(int pass) const {
    return (pass << team_bits) + (lane_rank() & (strips() - 1));
  }
};

/// The warps that share a slice are neighbours, so that all but the first find it in a cache.
template <class X, class T, class Stored>
__global__ void __launch_bounds__(block_product_threads, 4)
    block_rows_kernel(sliced::Matrix<Stored> A, Spmm<T, Cuda> product, Teams teams) {
  using namespace sliced;
  const std::int64_t warp =
      std::int64_t{blockIdx.x} * (block_product_threads / warp_size) + warp_rank();
  const std::int64_t task = warp >> teams.team_bits;
  const std::int64_t slice = teams.passes == 1 ? task : task / teams.passes;
  const int lane = teams.lane_in(static_cast<int>(warp) & (teams.strips() - 1));
  const int own = teams.part_in(static_cast<int>(task - slice * teams.passes));
  const Part<T> part{product, std::int64_t{lesser(own, teams.parts - 1)} * part_width<T>};

  const Header header = A.pattern.headers[slice];
  const Seat seat = A.pattern.seats[slice * lanes + lane];
  const int voted = A.pattern.seats[slice * lanes + lane_rank()].length();
  const auto sums = sum_lane<T, false>(A, header, {lane, seat.length(), voted},
                                       __shfl_sync(whole_warp, seat.length(), 0), X(part));
  if (seat.length() != Seat::vacant && own < teams.parts)
    part(slice / window_slices * window_rows + seat.place, sums);
}

/// A block takes whole leaves. The lanes' sums meet in shared memory, where a warp joins each
/// part's.
template <class X, class T, class Stored>
__global__ void __launch_bounds__(block_product_threads, 4)
    block_leaves_kernel(sliced::Matrix<Stored> A, Spmm<T, Cuda> product, Teams teams,
                        Packed<PartSums<T>>* leaf_sums) {
  constexpr int warps = block_product_threads / warp_size;
  __shared__ Packed<PartSums<T>> lane_sums[warps][lanes + 1];
  let_next_kernel_start();
  const std::int64_t task = (std::int64_t{blockIdx.x} * warps + warp_rank()) >> teams.team_bits;
  const std::int64_t leaf = lesser(task / teams.passes, A.pattern.leaf_count - 1);
  const auto pass = static_cast<int>(task % teams.passes);
  const int strip = warp_rank() & (teams.strips() - 1);
  const int lane = teams.lane_in(strip);
  const Part<T> part{product,
                     std::int64_t{lesser(teams.part_in(pass), teams.parts - 1)} * part_width<T>};

  const sliced::Header header = A.pattern.headers[A.pattern.row_slices() + leaf];
  const std::int64_t slot = A.pattern.leaves[leaf].slot;
  lane_sums[warp_rank() - strip + teams.part_in(0)][lane] =
      Packed<PartSums<T>>::of(sum_lane<T, false>(
          A, header, {lane, header.leaf_length(lane), header.leaf_length(lane_rank())},
          header.steps, X(part)));
  __syncthreads();
  const auto sums =
      join_lanes(lane_sums[warp_rank()][lane_rank()].get(), lanes, Sum<PartSums<T>>{});
  const int joined = (pass << teams.team_bits) + strip;
  if (lane_rank() == 0 && joined < teams.parts && task < A.pattern.leaf_count * teams.passes) {
    leaf_sums[joined * A.pattern.leaf_count + slot] = Packed<PartSums<T>>::of(sums);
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

template <class X, class T, class Stored>
void multiply_parts(const Operation& op, const sliced::Matrix<Stored>& A,
                    const Spmm<T, Cuda>& product) {
  constexpr int warps = block_product_threads / warp_size;
  const sliced::Pattern& pattern = A.pattern;
  const auto parts = static_cast<int>(div_up(product.Y.cols(), part_width<T>));
  const int team =
      product.X.stride(1) < product.X.stride(0) ? lesser<int>(ceil_power_of_two(parts), warps) : 1;
  const Teams teams{parts, std::countr_zero(static_cast<unsigned>(team)), div_up(parts, team)};
  const auto grid_over = [&](std::int64_t slices) {
    return grid_for(div_up(slices * team * teams.passes, warps), block_product_threads);
  };

  launch(op, block_rows_kernel<X, T, Stored>, grid_over(pattern.row_slices()), A, product, teams);
  if (pattern.long_count == 0) return;
  const ScratchArrays<Packed<PartSums<T>>> scratch(op, {parts * pattern.leaf_count});
  const auto [leaf_sums] = scratch.arrays();
  launch(op, block_leaves_kernel<X, T, Stored>, grid_over(pattern.leaf_count), A, product, teams,
         leaf_sums);
  join_leaves(op, pattern, leaf_sums, parts, StoreLongRow<T>{product, pattern.long_rows});
}

}  // namespace gpu

template <>
struct SlicedBlockKernels<Cuda> {
  template <class Stored, class T>
  static void multiply(const sliced::Matrix<Stored>& A, const Spmm<T, Cuda>& product) {
    constexpr int width = gpu::part_width<T>;
    constexpr std::int64_t most = 32;  // columns to a launch, which bounds the scratch memory
    const gpu::Operation op("spmm", product.Y.space());
    for (std::int64_t first = 0; first < product.Y.cols(); first += most) {
      const Slice some{first, lesser(product.Y.cols() - first, most)};
      const Spmm<T, Cuda> piece{product.alpha, product.X.slice(all, some), product.beta,
                                product.Y.slice(all, some)};
      const auto& X = piece.X;
      const bool aligned = X.stride(1) == 1 && X.cols() % width == 0 && X.stride(0) % width == 0 &&
                           X.stride(0) <= highest<std::int32_t> &&
                           reinterpret_cast<std::uintptr_t>(X.data()) % 16 == 0;
      aligned ? gpu::multiply_parts<gpu::AlignedPart<T>>(op, A, piece)
              : gpu::multiply_parts<gpu::StridedPart<T>>(op, A, piece);
    }
  }
};

}  // namespace weft::detail
