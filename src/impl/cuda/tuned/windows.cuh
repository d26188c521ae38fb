// What the products of the compressed layouts share. Each takes its rows in windows, which are the
// leaves of a fused reduction.
#pragma once

#include <cstdint>

#include <weft/dense/vector_view.hpp>
#include <weft/impl/cuda/primitives/for_each.cuh>
#include <weft/impl/cuda/primitives/reduce.cuh>
#include <weft/impl/cuda/primitives/tree.cuh>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/impl/generic/tuned/finisher.hpp>

namespace weft::detail::gpu {

/// x, with a stride that costs a gather no instruction.
template <class T>
struct Strided {
  const T* data;
  unsigned bytes;

  __device__ T operator[](unsigned i) const {
    return *reinterpret_cast<const T*>(reinterpret_cast<const char*>(data) +
                                       std::uint64_t{i} * bytes);
  }
};

/// Reduces the terms of `count` rows from `window` on, a warp to each window, into `parts`.
/// `updated` is in shared memory. The matrix has `all_rows`.
template <class Rows, class T, class V>
__device__ void reduce_windows(const Rows& rows, std::int64_t all_rows, std::int64_t window,
                               int count, const T* updated, Packed<V>* parts) {
  const auto term = [&](std::int64_t i) { return rows.term(window * leaf_size + i, updated[i]); };
  for (int w = warp_rank(); w * leaf_size < count; w += static_cast<int>(blockDim.x) / warp_size) {
    const V part =
        all_rows <= short_length
            ? join_short<V>(count, rows.reducer, term)
            : join_leaf(w * leaf_size, leaf_length(count - w * leaf_size), rows.reducer, term);
    if (lane_rank() == 0) parts[window + w] = Packed<V>::of(part);
  }
}

/// Runs the layout's `launch_windows` and finishes the reduction.
template <class Matrix, class T, Finisher<T> Rows>
void multiply_windows(const char* name, const Matrix& A, VectorView<const T, Cuda> x,
                      const Rows& rows) {
  using V = typename decltype(Rows::reducer)::value_type;
  const Operation op(name, x.space());
  // Where each element has a sector of its own, it pays to pack x first.
  const std::int64_t stride_bytes = x.stride() * std::int64_t{sizeof(T)};
  const bool packs = stride_bytes > 32;
  const std::int64_t windows = div_up(A.pattern.rows, leaf_size);
  const ScratchArrays<T, Packed<T>, Packed<V>> scratch(
      op, {packs ? x.size() : 0, A.pattern.scratch_values(),
           rows.reduces ? tree_storage_size(windows) : 0});
  const auto [packed, spare, parts] = scratch.arrays();
  if (packs) map<T>(op, x.size(), ReadFrom<decltype(x)>{x}, WriteTo<T*>{packed});
  const Strided<T> gathered{packs ? packed : x.data(),
                            static_cast<unsigned>(packs ? sizeof(T) : stride_bytes)};
  launch_windows(op, A, gathered, rows, spare, parts);
  if (rows.reduces)
    join_tree(op, parts, windows, rows.reducer, CallFinish<Rows>{rows}, scratch.tickets());
}

}  // namespace weft::detail::gpu
