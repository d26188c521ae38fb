// SpMV for BSR. A team of threads in a warp takes one block row. Each thread keeps to one position
// within the blocks, so that the team's loads of the values are coalesced.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/impl/cuda/primitives/for_each.cuh>
#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/impl/generic/formats/bsr.hpp>

namespace weft::detail::formats {

template <int Size>
struct BlockTeams {
  static constexpr int area = Size * Size;
  static constexpr int team = block_groups<Size> * area;
  static constexpr int teams = lanes / team;
  // Block rows per team. A warp's prologue and epilogue cost as much as a row, so these share them.
  static constexpr int rounds = 4;
  static constexpr int rows = teams * rounds;
  static constexpr int warps = 4;
};

/// Sums one position of the blocks, in their column `c`, over every `block_groups`th block from
/// `first` up to `end`. The loads' indices are clamped, since with predicates ptxas waits for each
/// load before it issues the next.
template <int Size, class T, class Stored>
__device__ T sum_slot(const WithValues<Stored, Bsr>& A, const Stored* values, unsigned first,
                      unsigned end, const T* x, unsigned c) {
  constexpr unsigned groups = block_groups<Size>;
  constexpr int batch = sizeof(T) <= 8 ? 8 : 4;
  const auto last_column = static_cast<unsigned>(A.cols - 1);
  T sum{};
#pragma unroll 1
  for (; first < end; first += groups * batch) {
    unsigned column[batch];
    Stored value[batch];
    T gathered[batch];
#pragma unroll
    for (int j = 0; j < batch; ++j) {
      const std::uint64_t block = min(first + j * groups, end - 1);
      column[j] = __ldg(A.columns + block) * Size + c;
      value[j] = read_once(values + block * BlockTeams<Size>::area);
    }
#pragma unroll
    for (int j = 0; j < batch; ++j) gathered[j] = x[min(column[j], last_column)];
#pragma unroll
    for (int j = 0; j < batch; ++j) {
      const T term = mul(T(value[j]), gathered[j]);
      if (column[j] <= last_column && first + j * groups < end) sum = add(sum, term);
    }
  }
  return sum;
}

template <int Size, class T, class Stored>
__global__ void __launch_bounds__(BlockTeams<Size>::warps* lanes, 8)
    bsr_kernel(WithValues<Stored, Bsr> A, std::int64_t block_rows, const T* x,
               UpdateRow<T, Cuda> store) {
  using namespace gpu;
  using Shape = BlockTeams<Size>;
  constexpr int parts = block_groups<Size> * Size;  // partial sums per row
  __shared__ Packed<T> sums[Shape::warps][Shape::rows * Size][parts | 1];
  const std::int64_t first = (std::int64_t{blockIdx.x} * Shape::warps + warp_rank()) * Shape::rows;
  const Index own_offset = A.offsets[min(first + min(lane_rank(), Shape::rows), block_rows)];
  const int team = lane_rank() / Shape::team, group = lane_rank() % Shape::team / Shape::area,
            slot = lane_rank() % Shape::area;
  const int r = A.layout == Layout::row_major ? slot / Size : slot % Size;
  const int c = A.layout == Layout::row_major ? slot % Size : slot / Size;
  const Stored* values = settled(A.values + slot);

#pragma unroll 1
  for (int round = 0; round < Shape::rounds; ++round) {
    const int i = round * Shape::teams + team;
    const Index begin = from_lane(own_offset, i), end = from_lane(own_offset, i + 1);
    if (team == Shape::teams) continue;
    sums[warp_rank()][i * Size + r][group * Size + c] =
        Packed<T>::of(sum_slot<Size>(A, values, static_cast<unsigned>(begin) + group, end, x, c));
  }
  __syncwarp();

  const std::int64_t row = first * Size + lane_rank();
  if (lane_rank() >= Shape::rows * Size || row >= A.rows) return;
  T total{};
#pragma unroll
  for (int j = 0; j < parts; ++j) total = add(total, sums[warp_rank()][lane_rank()][j].get());
  store(row, total);
}

template <int Size, class T, class Stored>
void multiply_bsr(const WithValues<Stored, Bsr>& A, const Spmv<T, Cuda>& product) {
  using Shape = BlockTeams<Size>;
  const gpu::Operation op("spmv", product.y.space());
  const auto x = product.x;
  const gpu::ScratchArrays<T> scratch(op, {x.stride() != 1 ? x.size() : 0});
  const auto [packed] = scratch.arrays();
  if (packed != nullptr)
    gpu::map<T>(op, x.size(), ReadFrom<VectorView<const T, Cuda>>{x}, WriteTo<T*>{packed});
  gpu::launch(
      op, bsr_kernel<Size, T, Stored>,
      gpu::grid_for(div_up(A.block_rows(), Shape::warps * Shape::rows), Shape::warps * lanes), A,
      A.block_rows(), packed != nullptr ? packed : x.data(), {product});
}

}  // namespace weft::detail::formats
