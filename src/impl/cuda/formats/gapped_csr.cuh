// SpMV for gapped CSR and for lists of rows, in the summation order of primitives/order.hpp. Each
// thread owns one row. The warp loads a piece of each short row into shared memory, where its owner
// adds it up. Then the whole warp sums each long row in turn.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/generic/formats/gapped_csr.hpp>

namespace weft::detail::formats {

inline constexpr int gapped_csr_warps = 4;
// Entries loaded from a row at a time. Eight doubles fill two sectors, and each thread then has
// eight loads in flight.
inline constexpr int row_piece = 8;

template <class T, class Term>
__device__ T sum_short_rows(std::int64_t begin, int length, const Term& term) {
  using namespace gpu;
  constexpr int rows_per_load = lanes / row_piece;
  __shared__ Packed<T> pieces[gapped_csr_warps][lanes][row_piece + 1];
  auto* own = pieces[warp_rank()];
  const int place = lane_rank() % row_piece;
  T sum{};
  for (;; begin += row_piece, length -= row_piece) {
    const unsigned busy = __ballot_sync(whole_warp, length > 0);
    if (busy == 0) return sum;
    // A lane with nothing to read takes an entry that exists, and so needs no branch.
    const std::int64_t spare = from_lane(begin, __ffs(static_cast<int>(busy)) - 1);
    T terms[row_piece];
#pragma unroll
    for (int j = 0; j < row_piece; ++j) {
      const int owner = j * rows_per_load + lane_rank() / row_piece;
      const std::int64_t k = from_lane(begin, owner) + place;
      terms[j] = term(place < from_lane(length, owner) ? k : spare);
    }
#pragma unroll
    for (int j = 0; j < row_piece; ++j)
      own[j * rows_per_load + lane_rank() / row_piece][place] = Packed<T>::of(terms[j]);
    __syncwarp();
#pragma unroll
    for (int j = 0; j < row_piece; ++j) {
      if (j < length) sum = add(sum, own[lane_rank()][j].get());
    }
    __syncwarp();
  }
}

/// Sums a long row with the whole warp, and returns the total in every lane. The leaves are added
/// pairwise, as a binary counter carries: lane `l` keeps the pending subtree of 2^l leaves.
template <class T, class Term>
__device__ T sum_long_row(Range range, const Term& term) {
  using namespace gpu;
  const auto leaves = static_cast<unsigned>(div_up(range.end - range.begin, leaf_size));
  T kept{}, sum{};
#pragma unroll 1
  for (unsigned leaf = 0; leaf < leaves; ++leaf) {
    const std::int64_t first = range.begin + std::int64_t{leaf} * leaf_size;
    sum = from_lane(join_leaf(first, leaf_length(range.end - first), Sum<T>{}, term), 0);
    const unsigned carries = leaf + 1 == leaves ? leaf : leaf & ~(leaf + 1);
    for (unsigned bits = carries; bits != 0; bits &= bits - 1)
      sum = add(from_lane(kept, __ffs(static_cast<int>(bits)) - 1), sum);
    if (lane_rank() == __popc(carries)) kept = sum;
  }
  return sum;
}

template <class T, class Stored, class Column, class Offset>
__global__ void __launch_bounds__(gapped_csr_warps* lanes, 6)
    gapped_csr_kernel(WithValues<Stored, GappedCsr<Column, Offset>> A, AnyIndices rows,
                      std::int64_t count, UpdateRow<T, Cuda> store, ErrorSink errors) {
  using namespace gpu;
  const std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::int64_t row = i >= count ? -1 : rows.data != nullptr ? rows[i] : i;
  const bool exists = row >= 0 && row < A.rows;
  if (!exists && i < count) errors.report({BadInput::Kind::index, i, row, A.rows});
  const Range range = exists ? range_of(A, row) : Range{};
  const bool is_long = range.end - range.begin > short_length;
  const GappedCsrTerm<T, Cuda, Stored, Column, Offset> term{A, store.product.x};

  T sum =
      sum_short_rows<T>(range.begin, is_long ? 0 : static_cast<int>(range.end - range.begin), term);
  for (unsigned left = __ballot_sync(whole_warp, is_long); left != 0; left &= left - 1) {
    const int owner = __ffs(static_cast<int>(left)) - 1;
    const T total = sum_long_row<T>(from_lane(range, owner), term);
    if (lane_rank() == owner) sum = total;
  }
  if (exists) store(row, sum);
}

template <class T, class Stored, class Column, class Offset>
void multiply_gapped_csr(const WithValues<Stored, GappedCsr<Column, Offset>>& A, AnyIndices rows,
                         std::int64_t count, const Spmv<T, Cuda>& product, ErrorSink errors) {
  constexpr int threads = gapped_csr_warps * lanes;
  gpu::launch({"spmv", product.y.space()}, gapped_csr_kernel<T, Stored, Column, Offset>,
              gpu::grid_for(div_up(count, threads), threads), A, rows, count, {product}, errors);
}

}  // namespace weft::detail::formats
