// How the products with a block of vectors share it out. A thread sums a part of 16 bytes of a row
// of Y. Where X is row-major, a team of neighbouring threads takes a row's parts, and so gathers a
// row of X in one piece.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/generic/sparse/row_updates.hpp>
#include <weft/sparse/detail/products.hpp>

namespace weft::detail::gpu {

inline constexpr int block_product_threads = 256;
inline constexpr int block_product_warps = block_product_threads / warp_size;

template <class T>
inline constexpr int part_width = 16 / static_cast<int>(sizeof(T));
template <class T>
using PartSums = SmallArray<T, part_width<T>>;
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

  __device__ PartSums<T> operator[](std::uint64_t row) const {
    const int4 word = __ldg(data + row * stride);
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
    for (int j = 0; j < part_width<T>; ++j) columns[j] = &X(0, min(part.first + j, X.cols() - 1));
  }

  __device__ PartSums<T> operator[](std::uint64_t row) const {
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

  /// What this warp does in `block`: a strip of a group of 32 lanes, in one pass.
  struct Task {
    std::int64_t group;
    int pass;
    int strip;
  };
  [[nodiscard]] __device__ Task task_in(std::int64_t block) const {
    const std::int64_t task = (block * block_product_warps + warp_rank()) >> team_bits;
    const std::int64_t group = passes == 1 ? task : task / passes;
    return {group, static_cast<int>(task - group * passes), warp_rank() & (strips() - 1)};
  }

  /// A thread's columns. One that is left over repeats the last part, and must store nothing.
  template <class T>
  [[nodiscard]] __device__ Part<T> columns_in(int pass, const Spmm<T, Cuda>& product) const {
    return {product, std::int64_t{min(part_in(pass), parts - 1)} * part_width<T>};
  }

  /// The blocks for `groups` of 32 lanes.
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t blocks_for(std::int64_t groups) const {
    return div_up((groups << team_bits) * passes, block_product_warps);
  }
};

/// By the whole block. Each warp has summed the strip of a leaf that its rank gives it, and gets in
/// lane 0 the whole leaf's sums for the part of that rank.
template <class V>
__device__ V join_strips(const Teams& teams, const V& own) {
  __shared__ Packed<V> lane_sums[block_product_warps][lanes + 1];
  const int strip = warp_rank() & (teams.strips() - 1);
  lane_sums[warp_rank() - strip + teams.part_in(0)][teams.lane_in(strip)] = Packed<V>::of(own);
  __syncthreads();
  return join_lanes(lane_sums[warp_rank()][lane_rank()].get(), lanes, Sum<V>{});
}

/// Calls `multiply(std::type_identity<X>, piece, teams)` for pieces of the block, where `X` reads a
/// part.
template <class T, class Multiply>
void for_each_piece(const Spmm<T, Cuda>& product, const Multiply& multiply) {
  constexpr int width = part_width<T>;
  constexpr std::int64_t most = 32;  // columns to a piece, which bounds the scratch memory
  for (std::int64_t first = 0; first < product.Y.cols(); first += most) {
    const Slice some{first, min(product.Y.cols() - first, most)};
    const Spmm<T, Cuda> piece{product.alpha, product.X.slice(all, some), product.beta,
                              product.Y.slice(all, some)};
    const auto& X = piece.X;
    const auto parts = static_cast<int>(div_up(X.cols(), width));
    const auto team = static_cast<unsigned>(
        X.stride(1) < X.stride(0) ? min(ceil_power_of_two(parts), block_product_warps) : 1);
    const Teams teams{parts, std::countr_zero(team), div_up(parts, static_cast<int>(team))};
    const bool aligned = X.stride(1) == 1 && X.cols() % width == 0 && X.stride(0) % width == 0 &&
                         X.stride(0) <= highest<std::int32_t> &&
                         reinterpret_cast<std::uintptr_t>(X.data()) % 16 == 0;
    aligned ? multiply(std::type_identity<AlignedPart<T>>{}, piece, teams)
            : multiply(std::type_identity<StridedPart<T>>{}, piece, teams);
  }
}

}  // namespace weft::detail::gpu
