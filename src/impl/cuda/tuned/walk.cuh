// The inner loop of the sliced products, in which a warp sums the lanes of one slice. All the
// threads of the warp must call these functions.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <weft/detail/arithmetic.hpp>
#include <weft/detail/small_array.hpp>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/primitives/backend.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::gpu {

/// Loads from memory that no kernel is writing. `EvictFirst` makes it a streaming load, which
/// leaves the caches to x, but steps that share a sector may then fetch it twice. A complex value
/// must be aligned to its whole size, as it is in weft's own arrays.
template <bool EvictFirst, class T>
__device__ auto read_only(const T* data) {
  if constexpr (ComplexValue<T>) {
    using Pair = std::conditional_t<sizeof(T) == 8, float2, double2>;
    const Pair parts = read_only<EvictFirst>(reinterpret_cast<const Pair*>(data));
    return T(parts.x, parts.y);
  } else if constexpr (sizeof(T) == 2 && EvictFirst) {
    unsigned code = 0;  // through __ldcs, widening it would take an instruction
    asm("ld.global.cs.u16 %0, [%1];" : "=r"(code) : "l"(data));
    return code;
  } else {
    return EvictFirst ? __ldcs(data) : __ldg(data);
  }
}

/// The lane whose row a thread sums, and that lane's length. Several threads may share a lane.
struct Walker {
  int lane;
  int length;
  int ballot_length;  // the length of lane `lane_rank()`, for the ballot of active lanes
};

/// How a thread takes the steps of its lane.
template <bool EvictFirst = false, bool Exact = false, bool Pipelined = false, int Batch = 0>
struct Steps {
  static constexpr bool evict_first = EvictFirst;
  /// Short rows are bound by instruction issue. This saves instructions at the cost of more code: a
  /// loop for slices whose lanes have one length, and more sizes of the last batch.
  static constexpr bool exact = Exact;
  /// It suits lanes of several batches, if there are registers to spare.
  static constexpr bool pipelined = Pipelined;
  /// The steps whose loads are in flight at once. By default they fill 64 registers.
  template <class V>
  static constexpr int batch = Batch > 0        ? Batch
                               : sizeof(V) <= 8 ? 8
                                                : 4;
};

/// A thread's position in its lane, and its running sum. Its loads are never conditional, as
/// predicates would cost more in registers than the extra loads cost in time.
template <class T, class How, class Code, class Stored, class X>
struct Cursor {
  using V = std::remove_cvref_t<decltype(std::declval<X>()[0U])>;
  static constexpr int batch = How::template batch<V>;

  const Code* codes;
  const Stored* values;
  X x;
  Walker walker;
  sliced::LaneMask heads;
  sliced::LaneMask value_heads;
  unsigned origin;
  unsigned code_at = sliced::rank_among(heads, walker.lane);
  unsigned value_at = sliced::rank_among(value_heads, walker.lane);
  V sum{};

  /// Loads the next `Count` of a stream that only `storing` lanes have, `ahead` steps from now.
  /// `Even` means that all the lanes have the same length. Otherwise a lane that has ended reads
  /// on.
  template <bool Even, int Count, class Item, class Loaded>
  __device__ void load(const Item* items, unsigned& at, sliced::LaneMask storing, int ahead,
                       Loaded (&loaded)[Count]) const {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      loaded[i] = read_only<How::evict_first>(items + at);
      at += __popc(storing & (Even ? whole_warp
                                   : __ballot_sync(whole_warp, ahead + i < walker.ballot_length)));
    }
  }

  /// A lane that has ended gathers x[0], and `add_terms` drops the product.
  template <bool Even, int Count>
  __device__ void gather(const unsigned (&code)[Count], V (&gathered)[Count]) const {
#pragma unroll
    for (int i = 0; i < Count; ++i)
      gathered[i] = x[Even || i < walker.length ? origin + code[i] : 0U];
  }

  template <bool Even, int Count>
  __device__ void add_terms(const Stored (&value)[Count], const V (&gathered)[Count]) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const V term = mul(T(value[i]), gathered[i]);
      if (Even || i < walker.length) sum = add(sum, term);
    }
    walker.length -= Count;
    walker.ballot_length -= Count;
  }

  /// Adds the next `Count` entries.
  template <bool Even, int Count>
  __device__ void take() {
    unsigned code[Count];
    Stored value[Count];
    V gathered[Count];
    load<Even>(codes, code_at, heads, 0, code);
    load<Even>(values, value_at, value_heads, 0, value);
    gather<Even>(code, gathered);
    // Short of registers, ptxas would wait for one gather before it issues the next.
    if constexpr (How::exact && batch < 8) __syncwarp();
    add_terms<Even>(value, gathered);
  }

  /// Adds whole batches until at most `rest` of the `steps` remain, and returns how many do. The
  /// codes are loaded a batch ahead, so that a batch waits for memory once and not twice.
  template <bool Even>
  __device__ int take_batches(int steps, int rest) {
    unsigned code[batch];
    load<Even>(codes, code_at, heads, 0, code);
#pragma unroll 1
    do {
      Stored value[batch];
      V gathered[batch];
      load<Even>(values, value_at, value_heads, 0, value);
      __syncwarp();  // or ptxas moves each load down to its use
      gather<Even>(code, gathered);
      steps -= batch;
      if (steps > rest) load<Even>(codes, code_at, heads, batch, code);
      __syncwarp();
      add_terms<Even>(value, gathered);
    } while (steps > rest);
    return steps;
  }

  /// Adds the remaining `steps` in one batch. A binary search picks its compile-time size: `steps`
  /// rounded up to a multiple of `Grain`, from `Least` to `Most`.
  template <bool Even, int Grain, int Least, int Most>
  __device__ void take_last(int steps) {
    if constexpr (Least == Most) {
      take<Even, Most>();
    } else if (constexpr int middle = (Least + Most) / 2 / Grain * Grain; steps <= middle) {
      take_last<Even, Grain, Least, middle>(steps);
    } else {
      take_last<Even, Grain, middle + Grain, Most>(steps);
    }
  }

  template <bool Even, int Grain>
  __device__ V walk(int steps) {
    if constexpr (How::pipelined) {
      if (steps > batch - Grain) steps = take_batches<Even>(steps, batch - Grain);
    } else {
#pragma unroll 1
      for (; steps > batch - Grain; steps -= batch) take<Even, batch>();
    }
    if (steps > 0) take_last<Even, Grain, Grain, batch - Grain>(steps);
    return sum;
  }
};

/// The dot product, in `T`, of a lane's first `steps` entries with x, which is read as `x[column]`.
template <class T, class How, class Stored, class X>
__device__ auto sum_lane(const sliced::Matrix<Stored>& A, const sliced::Header& header,
                         Walker walker, int steps, const X& x) {
  const auto walk = [&]<class Code>(const Code* codes) {
    using Own = Cursor<T, How, Code, Stored, X>;
    Own cursor{settled(codes),       settled(A.values + header.values), x, walker, header.heads,
               header.value_heads(), header.origin(walker.lane)};
    if constexpr (How::exact) {
      if (header.last_lanes == lanes) return cursor.template walk<true, 1>(steps);
    }
    return cursor.template walk<false, How::exact ? 2 : Own::batch / 2>(steps);
  };
  const std::uint16_t* codes = A.pattern.codes + header.codes;
  return header.wide ? walk(reinterpret_cast<const std::uint32_t*>(codes)) : walk(codes);
}

/// The whole block must call this, and pass a barrier before it reads `to`. `bytes` and both
/// pointers are multiples of 16.
__device__ inline void copy_to_shared(const void* from, int bytes, void* to) {
#pragma unroll 1
  for (int i = thread_rank(); i < bytes / 16; i += static_cast<int>(blockDim.x)) {
    static_cast<int4*>(to)[i] = __ldcs(static_cast<const int4*>(from) + i);
  }
}

}  // namespace weft::detail::gpu
