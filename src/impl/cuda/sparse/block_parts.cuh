// How the SpMM kernels divide their work among threads.
//
// A part is 16 bytes of adjacent columns, and a thread sums one part of one row of Y. Where X is
// row-major, a team of neighbouring threads takes several parts of the same row, so that it gathers
// a row of X in one coalesced load. A warp then covers only a strip of a group of 32 lanes (rows,
// or lanes of a leaf). A row with more parts than a team has threads takes several passes.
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

/// Reads a part of a row of X with one aligned 16-byte load.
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

/// Reads a part of a row of X element by element, for any strides and alignment.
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

/// Maps threads to the `parts` of a row. A team has `1 << team_bits` threads, and each of the
/// `passes` is done by another warp.
struct Teams {
  int parts;
  int team_bits;
  int passes;
  bool is_output_aligned;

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

  /// This thread's columns. A surplus thread repeats the last part, and must store nothing.
  template <class T>
  [[nodiscard]] __device__ Part<T> columns_in(int pass, const Spmm<T, Cuda>& product) const {
    return {product, std::int64_t{min(part_in(pass), parts - 1)} * part_width<T>};
  }

  /// `part(row, sums)`, with one load and one store where the parts of Y and Z are aligned.
  template <class T>
  __device__ void update(const Part<T>& part, std::int64_t row, const PartSums<T>& sums) const {
    if (!is_output_aligned) return part(row, sums);
    struct alignas(16) Aligned : PartSums<T> {};
    const Spmm<T, Cuda>& product = part.product;
    const T alpha = product.alpha.get(), beta = product.beta.get();
    Aligned y{};
    if (beta != T{}) y = reinterpret_cast<const Aligned&>(product.Z(row, part.first));
#pragma unroll
    for (int j = 0; j < part_width<T>; ++j) y.at[j] = combine(alpha, sums.at[j], beta, y.at[j]);
    reinterpret_cast<Aligned&>(product.Y(row, part.first)) = y;
  }

  /// How many blocks cover `groups` groups of 32 lanes.
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t blocks_for(std::int64_t groups) const {
    return div_up((groups << team_bits) * passes, block_product_warps);
  }
};

/// Adds up the 32 lanes of a leaf, which are spread over `strips()` warps. The whole block must
/// call it. The warp that summed strip `s` gets, in its first thread, the leaf's total for part `s`
/// of the pass.
template <class V>
__device__ V join_strips(const Teams& teams, const V& own) {
  __shared__ Packed<V> lane_sums[block_product_warps][lanes + 1];
  const int strip = warp_rank() & (teams.strips() - 1);
  lane_sums[warp_rank() - strip + teams.part_in(0)][teams.lane_in(strip)] = Packed<V>::of(own);
  __syncthreads();
  return join_lanes(lane_sums[warp_rank()][lane_rank()].get(), lanes, Sum<V>{});
}

/// Cuts the product into pieces of a few columns, and calls `multiply(std::type_identity<X>, piece,
/// teams)` for each. `X` is `AlignedPart` or `StridedPart`.
template <class T, class Multiply>
void for_each_piece(const Spmm<T, Cuda>& product, const Multiply& multiply) {
  constexpr int width = part_width<T>;
  constexpr std::int64_t most = 32;  // columns to a piece, which bounds the scratch memory
  for (std::int64_t first = 0; first < product.Y.cols(); first += most) {
    const Slice some{first, min(product.Y.cols() - first, most)};
    const Spmm<T, Cuda> piece{product.alpha, product.X.slice(all, some), product.beta,
                              product.Y.slice(all, some), product.Z.slice(all, some)};
    const auto& X = piece.X;
    const auto parts = static_cast<int>(div_up(X.cols(), width));
    const auto team = static_cast<unsigned>(
        X.stride(1) < X.stride(0) ? min(ceil_power_of_two(parts), block_product_warps) : 1);
    const auto is_aligned = [](const auto& block) {
      return block.stride(1) == 1 && block.cols() % width == 0 && block.stride(0) % width == 0 &&
             reinterpret_cast<std::uintptr_t>(block.data()) % 16 == 0;
    };
    const Teams teams{parts, std::countr_zero(team), div_up(parts, static_cast<int>(team)),
                      is_aligned(piece.Y) && is_aligned(piece.Z)};
    const bool aligned = is_aligned(X) && X.stride(0) <= highest<std::int32_t>;
    aligned ? multiply(std::type_identity<AlignedPart<T>>{}, piece, teams)
            : multiply(std::type_identity<StridedPart<T>>{}, piece, teams);
  }
}

}  // namespace weft::detail::gpu
