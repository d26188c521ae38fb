// Warp-wide and block-wide reductions in the order of primitives/order.hpp. All threads of the warp
// or block must call together.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include <cub/warp/warp_reduce.cuh>

#include <weft/detail/slot.hpp>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/primitives/order.hpp>
#include <weft/primitives/reducers.hpp>

namespace weft::detail::gpu {

static_assert(lanes == warp_size);

/// A value as whole words, which can be shuffled and read past the L1 cache whatever its type.
template <class V>
struct alignas(max(alignof(V), sizeof(unsigned))) Packed {
  using Word = std::conditional_t<alignof(V) >= 8, unsigned long long, unsigned>;
  static constexpr int size = static_cast<int>(div_up(sizeof(V), sizeof(Word)));
  Word words[size];

  __device__ static Packed of(const V& value) {
    Packed packed{};
    memcpy(packed.words, static_cast<const void*>(&value), sizeof(V));
    return packed;
  }
  [[nodiscard]] __device__ V get() const {
    Slot<V> slot;
    memcpy(static_cast<void*>(&slot.value), words, sizeof(V));
    return slot.value;
  }
  /// Reads past the L1 cache, for a value that another block wrote.
  [[nodiscard]] __device__ V load_coherent() const {
    Packed copy;
#pragma unroll
    for (int i = 0; i < size; ++i) copy.words[i] = __ldcg(words + i);
    return copy.get();
  }
};

template <class V>
__device__ V from_lane(const V& value, int lane) {
  return cub::ShuffleIndex<warp_size>(Packed<V>::of(value), lane, whole_warp).get();
}

/// Reduces the first `used` lanes' values, into lane 0. CUB's `WarpReduce` uses the tree that
/// order.hpp requires: neighbours first.
template <Reducer R, class V>
__device__ V join_lanes(const V& value, int used, const R& reducer) {
  using WarpReduce = cub::WarpReduce<Packed<V>>;
  typename WarpReduce::TempStorage unused;  // whole warps shuffle
  const auto join = [&](const Packed<V>& a, const Packed<V>& b) {
    return Packed<V>::of(reducer(a.get(), b.get()));
  };
  return WarpReduce(unused).Reduce(Packed<V>::of(value), join, used).get();
}

/// `Count` values in registers, joined as a tree. Those from `used` on take no part.
template <int Count, Reducer R, class V>
__device__ V join_registers(Slot<V> (&values)[Count], int used, const R& reducer) {
#pragma unroll
  for (int gap = 1; gap < Count; gap *= 2) {
#pragma unroll
    for (int i = 0; i < Count; i += 2 * gap) {
      if (i + gap < used) values[i].value = reducer(values[i].value, values[i + gap].value);
    }
  }
  return values[0].value;
}

/// Evaluates all of a lane's terms in the full leaves that start at `term(first)`, before any is
/// joined, so that their loads overlap.
template <class R, class Index, class Term, int Count>
__device__ void load_leaves(Index first, const Term& term, Slot<TermOf<R>> (&terms)[Count]) {
  const Index own = first + leaf_position<R>(lane_rank(), 0);
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    terms[i].value = term(own + (i / lane_steps * leaf_size + leaf_position<R>(0, i % lane_steps)));
  }
}

template <int Count, Reducer R>
__device__ typename R::value_type join_terms(const Slot<TermOf<R>>* terms, const R& reducer) {
  if constexpr (requires { reducer.template join_all<Count>(terms); }) {
    return reducer.template join_all<Count>(terms);
  } else {
    typename R::value_type sum = reducer.identity();
#pragma unroll
    for (int i = 0; i < Count; ++i) sum = reducer(sum, terms[i].value);
    return sum;
  }
}

/// Reduces `Leaves` full leaves that start at `term(first)`, into lane 0.
template <int Leaves, class Index, Reducer R, class Term>
__device__ typename R::value_type join_full_leaves(Index first, const R& reducer,
                                                   const Term& term) {
  Slot<TermOf<R>> terms[Leaves * lane_steps];
  load_leaves<R>(first, term, terms);
  Slot<typename R::value_type> sums[Leaves];
#pragma unroll
  for (int leaf = 0; leaf < Leaves; ++leaf) {
    const int from = leaf * lane_steps;
    sums[leaf].value = join_lanes(join_terms<lane_steps>(terms + from, reducer), lanes, reducer);
  }
  return join_registers(sums, Leaves, reducer);
}

/// Reduces the leaf of `count` terms that starts at `term(first)`, into lane 0.
template <class Index, Reducer R, class Term>
__device__ typename R::value_type join_leaf(Index first, int count, const R& reducer,
                                            const Term& term) {
  if (count == leaf_size) return join_full_leaves<1>(first, reducer, term);
  typename R::value_type sum = reducer.identity();
#pragma unroll
  for (int step = 0; step < lane_steps; ++step) {
    const int i = leaf_position<R>(lane_rank(), step);
    if (i < count) sum = reducer(sum, term(first + i));
  }
  return join_lanes(sum, lanes_used<R>(count), reducer);
}

/// A part is the result of a subtree. One warp joins `parts_per_warp` of them at a time.
inline constexpr int parts_per_lane = 8;
inline constexpr int parts_per_warp = parts_per_lane * warp_size;

/// Reduces `part(0)` to `part(count - 1)`, at most `parts_per_warp` of them, into lane 0.
template <Reducer R, class Part>
__device__ typename R::value_type join_parts(int count, const R& reducer, const Part& part) {
  if (count <= warp_size) return join_lanes(part(min(lane_rank(), count - 1)), count, reducer);

  const int first = lane_rank() * parts_per_lane;
  Slot<typename R::value_type> own[parts_per_lane];
#pragma unroll
  for (int i = 0; i < parts_per_lane; ++i) own[i].value = part(min(first + i, count - 1));
  return join_lanes(join_registers(own, count - first, reducer), div_up(count, parts_per_lane),
                    reducer);
}

/// Block-wide: reduces `count` parts that other blocks wrote to global memory, into thread 0. It
/// overwrites them, and uses `room` values of `shared`.
template <Reducer R, class V>
__device__ V join_global_parts(Packed<V>* parts, std::int64_t count, const R& reducer,
                               Packed<V>* shared, int room) {
  const int warps = static_cast<int>(blockDim.x) / warp_size;
  // Each level leaves a group's result where the group began, and the last one in shared memory.
  for (std::int64_t stride = 1;; stride *= parts_per_warp) {
    const std::int64_t groups = div_up(count, parts_per_warp);
    for (std::int64_t g = warp_rank(); g < groups; g += warps) {
      Packed<V>* group = parts + g * parts_per_warp * stride;
      const auto size = static_cast<int>(min(count - g * parts_per_warp, parts_per_warp));
      const V sum =
          join_parts(size, reducer, [&](int i) { return group[i * stride].load_coherent(); });
      if (lane_rank() == 0) *(groups <= room ? shared + g : group) = Packed<V>::of(sum);
    }
    __syncthreads();
    count = groups;
    if (groups <= room) break;
  }
  return join_parts(static_cast<int>(count), reducer, [&](int i) { return shared[i].get(); });
}

/// The same by one warp and without shared memory, into lane 0.
template <Reducer R, class V>
__device__ V join_in_place(Packed<V>* parts, std::int64_t count, const R& reducer) {
  for (;; count = div_up(count, parts_per_warp)) {
    for (std::int64_t done = 0; done < count; done += parts_per_warp) {
      const V sum = join_parts(static_cast<int>(min(count - done, parts_per_warp)), reducer,
                               [&](int i) { return parts[done + i].load_coherent(); });
      if (count <= parts_per_warp) return sum;
      if (lane_rank() == 0) parts[done / parts_per_warp] = Packed<V>::of(sum);
    }
    __syncwarp();
  }
}

/// Detects the last block to finish. Adds `arrivals` to the counter `ticket`, ordered after the
/// block's earlier writes. Returns true to the one caller that brings it to `expected`, which
/// resets the counter and may then read what the others wrote.
__device__ inline bool is_last_to_arrive(unsigned* ticket, unsigned arrivals, unsigned expected) {
  unsigned before = 0;
  // Only the last caller needs the acquire half of a fence, which empties the L1 cache.
  asm volatile("atom.release.gpu.global.add.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(ticket), "r"(arrivals)
               : "memory");
  if (before + arrivals != expected) return false;
  *ticket = 0;
  asm volatile("fence.acq_rel.gpu;" ::: "memory");
  return true;
}

}  // namespace weft::detail::gpu
