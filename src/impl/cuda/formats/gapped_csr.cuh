// SpMV for gapped CSR and for lists of rows, in the summation order of primitives/order.hpp. Each
// thread owns one row. The warp loads the terms of its short rows into shared memory, a piece at a
// time, where each owner adds up its own. Long rows go into a `LeafQueue`.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/formats/leaf_queue.cuh>
#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/impl/generic/formats/gapped_csr.hpp>

namespace weft::detail::formats {

inline constexpr int gapped_csr_warps = 4;

template <class T, TwoPhaseTerm Term>
__device__ T sum_short_rows(std::int64_t begin, int length, const Term& term) {
  using namespace gpu;
  constexpr int items = sizeof(T) <= 8 ? 8 : 4;
  constexpr int piece = items * warp_size;
  __shared__ Packed<T> pieces[gapped_csr_warps][piece];
  Packed<T>* staged = pieces[warp_rank()];
  // The rows are laid end to end. Where they are so in the matrix too, one shift serves them all.
  const int end = sum_up_to_lane(length), total = from_lane(end, warp_size - 1);
  if (total == 0) return {};
  const std::int64_t shift = begin - (end - length);
  const std::int64_t first_shift =
      from_lane(shift, __ffs(static_cast<int>(__ballot_sync(whole_warp, length > 0))) - 1);
  const bool are_adjacent = __all_sync(whole_warp, length == 0 || shift == first_shift);
  const auto shift_at = [&](int place) {
    int owner = 0;
#pragma unroll
    for (int half = warp_size / 2; half > 0; half /= 2)
      owner += __shfl_sync(whole_warp, end, owner + half - 1) <= place ? half : 0;
    return from_lane(shift, owner);
  };

  T sum{};
#pragma unroll 1
  for (int done = 0; done < total; done += piece) {
    decltype(term.fetch(0)) fetched[items];
    T terms[items];
#pragma unroll
    for (int j = 0; j < items; ++j) {
      const int place = min(done + j * warp_size + lane_rank(), total - 1);
      fetched[j] = term.fetch(place + (are_adjacent ? first_shift : shift_at(place)));
    }
    __syncwarp();  // which also keeps ptxas from moving each load down to its use
#pragma unroll
    for (int j = 0; j < items; ++j) terms[j] = term.follow(fetched[j]);
#pragma unroll
    for (int j = 0; j < items; ++j) staged[j * warp_size + lane_rank()] = Packed<T>::of(terms[j]);
    __syncwarp();
#pragma unroll 4
    for (int i = max(end - length - done, 0); i < min(end - done, piece); ++i)
      sum = add(sum, staged[i].get());
  }
  return sum;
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
__global__ void __launch_bounds__(gapped_csr_warps* lanes, sizeof(T) <= 8 ? 8 : 6)
    gapped_csr_kernel(WithValues<Stored, GappedCsr<Column, Offset>> A, AnyIndices rows,
                      std::int64_t count, UpdateRow<T, Cuda> store, gpu::LeafQueue<T> queue,
                      ErrorSink errors) {
  using namespace gpu;
  grid_dependency_sync();
  const std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::int64_t row = i >= count ? -1 : rows.data != nullptr ? rows[i] : i;
  const bool exists = row >= 0 && row < A.rows;
  if (!exists && i < count) errors.report({BadInput::Kind::index, i, row, A.rows});
  const Range range = exists ? range_of(A, row) : Range{};
  const bool is_long = range.end - range.begin > short_length;
  const GappedCsrTerm<T, Cuda, Stored, Column, Offset> term{A, store.product.x};

  const T sum =
      sum_short_rows<T>(range.begin, is_long ? 0 : static_cast<int>(range.end - range.begin), term);
  if (exists && !is_long) store(row, sum);
  unsigned left = __ballot_sync(whole_warp, is_long);
  if (left == 0 || queue.push(row, range.begin, is_long ? range.end : range.begin)) return;
  for (; left != 0; left &= left - 1) {
    const int owner = __ffs(static_cast<int>(left)) - 1;
    const T total = sum_long_row<T>(from_lane(range, owner), term);
    if (lane_rank() == owner) store(row, total);
  }
}

template <class T, class Stored, class Column, class Offset>
void multiply_gapped_csr(const WithValues<Stored, GappedCsr<Column, Offset>>& A, AnyIndices rows,
                         std::int64_t count, const Spmv<T, Cuda>& product, ErrorSink errors) {
  using namespace gpu;
  constexpr int threads = gapped_csr_warps * lanes;
  // A small matrix isn't worth two more launches. Only rows that overlap can overfill the queue.
  const std::int64_t capacity = A.slots < 1 << 20 ? 0 : A.slots / short_length;
  const Operation op("spmv", product.y.space());
  const ScratchArrays<QueuedLeaf, Packed<T>> scratch(op, {capacity, capacity},
                                                     LeafQueue<T>::ticket_count);
  const auto [leaves, sums] = scratch.arrays();
  const LeafQueue<T> queue{static_cast<unsigned>(capacity), leaves, sums, scratch.tickets()};
  const UpdateRow<T, Cuda> store{product};
  launch(op, gapped_csr_kernel<T, Stored, Column, Offset>,
         dependent_launch(grid_for(div_up(count, threads), threads)), A, rows, count, store, queue,
         errors);
  sum_queued_rows(op, queue, GappedCsrTerm<T, Cuda, Stored, Column, Offset>{A, product.x}, store);
}

}  // namespace weft::detail::formats
