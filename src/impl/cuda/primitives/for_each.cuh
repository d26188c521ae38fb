// The grid-stride kernels of `for_each` and `map`.
#pragma once

#include <cstdint>

#include <weft/detail/slot.hpp>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/primitives/backend.hpp>

namespace weft::detail::gpu {

template <class Body>
__global__ void for_each_kernel(std::int64_t n, Body body) {
  grid_dependency_sync();
  const std::int64_t stride = std::int64_t{gridDim.x} * blockDim.x;
  for (std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    body(i);
  }
}

template <class Body>
void for_each(const Operation& op, std::int64_t n, const Body& body) {
  const auto kernel = for_each_kernel<Body>;
  const int threads = block_size_for(op.space().device(), describe(kernel), 256);
  launch(op, kernel, dependent_launch(striding_grid(op, kernel, div_up(n, threads), threads)), n,
         body);
}

inline constexpr int map_threads = 256;

// 32 bytes in flight per thread and input keep HBM busy; more only costs registers.
template <class V>
inline constexpr int map_items = max(1, min(8, 32 / static_cast<int>(sizeof(V))));

template <class V, class Term, class Store>
__global__ void __launch_bounds__(map_threads) map_kernel(std::int64_t n, Term term, Store store) {
  constexpr int items = map_items<V>;
  constexpr std::int64_t tile = std::int64_t{map_threads} * items;
  grid_dependency_sync();
  for (std::int64_t base = blockIdx.x * tile; base < n; base += gridDim.x * tile) {
    const std::int64_t first = base + thread_rank();
    if (base + tile <= n) {
      Slot<V> values[items];
      if constexpr (TwoPhaseTerm<Term>) {
        Slot<decltype(term.fetch(first))> fetched[items];
#pragma unroll
        for (int i = 0; i < items; ++i)
          fetched[i].value = term.fetch(first + std::int64_t{i} * map_threads);
        __syncwarp();  // or ptxas saves registers by moving each load down to its use
#pragma unroll
        for (int i = 0; i < items; ++i) values[i].value = term.follow(fetched[i].value);
      } else {
#pragma unroll
        for (int i = 0; i < items; ++i)
          values[i].value = term(first + std::int64_t{i} * map_threads);
      }
#pragma unroll
      for (int i = 0; i < items; ++i) store(first + std::int64_t{i} * map_threads, values[i].value);
    } else {
#pragma unroll 1
      for (std::int64_t i = first; i < n; i += map_threads) store(i, term(i));
    }
  }
}

template <class V, class Term, class Store>
void map(const Operation& op, std::int64_t n, const Term& term, const Store& store) {
  const auto kernel = map_kernel<V, Term, Store>;
  const std::int64_t tiles = div_up(n, map_threads * map_items<V>);
  launch(op, kernel, dependent_launch(striding_grid(op, kernel, tiles, map_threads)), n, term,
         store);
}

}  // namespace weft::detail::gpu
