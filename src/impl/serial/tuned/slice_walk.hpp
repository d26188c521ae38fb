// The SIMD inner loops of the sliced product. Each adds up one phase of a slice: a range of steps
// over which the same lanes are active.
//
// x is gathered by plain loads, since the gather instructions are slow on AMD's processors and
// under Intel's microcode against Downfall.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include <weft/impl/serial/simd/dispatch.hpp>
#include <weft/impl/serial/simd/pack.hpp>
#include <weft/impl/serial/simd/prefetch.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::simd {

using sliced::count_lanes;
using sliced::first_lanes;
using sliced::LaneMask;

/// Prefetches `Count` elements of a stream, well past `items[i]`, so that waiting for the matrix
/// doesn't hold up the reads of x. That costs 5% where the matrix is already in the cache. Intel's
/// processors do better with a prefetch into L2, and AMD's into L1.
template <int Count, class T>
void prefetch_stream(const T* items, std::int64_t i = 0) {
  constexpr int ahead = 1024;
  constexpr int line = cache_line / sizeof(T);
  for (int k = 0; k < Count; k += line)
    is_intel() ? prefetch<Cache::outer>(items, i + ahead + k) : prefetch(items, i + ahead + k);
}

template <class T, class Stored, class Code>
struct Phase {
  int steps;
  int active;      // lanes [0, active) take part
  LaneMask heads;  // among the active lanes
  LaneMask shifts;
  bool shares_values;
  int lookahead;  // how many codes ahead x is prefetched, or 0 if it is not
  const Stored* values;
  const Code* codes;
  const T* x;  // at the slice's base
  T* sums;

  [[nodiscard]] std::int64_t code_stride() const { return count_lanes(heads); }
  [[nodiscard]] std::int64_t value_stride() const { return shares_values ? code_stride() : active; }
  [[nodiscard]] int rank(int lane) const { return sliced::rank_among(heads, lane); }
  [[nodiscard]] const T* origin(int lane) const {
    return x + count_lanes(shifts & first_lanes(lane + 1));
  }

  /// Prefetches x for wide codes only, whose columns lie far apart and miss the cache. The code
  /// that it reads ahead may be another slice's, and the prefetch is then merely useless.
  void prefetch_x(const Code* code) const {
    if (sizeof(Code) == 4 && lookahead != 0) prefetch(x, code[lookahead]);
  }
};

/// The case of 32 active lanes and no runs: each lane has a code of its own.
template <int Width, class T, class Stored, class Code>
void walk_heads(Phase<T, Stored, Code> at) {
  using P = Pack<T, Width>;
  LaneSums<T, Width> sums;
  for (int step = 0; step < at.steps; ++step, at.values += lanes, at.codes += lanes) {
    prefetch_stream<lanes>(at.values);
    prefetch_stream<lanes>(at.codes);
#pragma GCC unroll 16
    for (int lane = 0; lane < lanes; lane += Width) {
      for (int i = 0; i < Width; ++i) at.prefetch_x(at.codes + lane + i);
      sums.packs[lane / Width] += load<P>(at.values + lane) * gather<P>(at.x, at.codes + lane);
    }
  }
  sums.store_to(at.sums);
}

/// The scalar loop, which needs no set-up.
template <bool HasRuns, class T, class Stored, class Code>
void walk_scalar(Phase<T, Stored, Code> at) {
  for (int step = 0; step < at.steps; ++step) {
    for (int lane = 0; lane < at.active; ++lane) {
      const int rank = HasRuns ? at.rank(lane) : lane;
      const T* x = HasRuns ? at.origin(lane) : at.x;
      at.prefetch_x(at.codes + rank);
      at.sums[lane] += at.values[at.shares_values ? rank : lane] * x[at.codes[rank]];
    }
    at.values += at.value_stride();
    at.codes += at.code_stride();
  }
}

/// Sums `Count` lanes, from `lane` on, over all the steps. `x_of(codes, i)` loads x for the
/// SIMD pack that starts at `lane + i`. `shared_of(values)` loads a pack's values if the runs
/// share them.
template <int Count, class P, class T, class Stored, class Code, class XOf, class SharedOf>
void walk_packs(const Phase<T, Stored, Code>& at, int lane, const XOf& x_of,
                const SharedOf& shared_of) {
  constexpr int width = width_of<P>;
  const std::int64_t code_stride = at.code_stride();
  const std::int64_t value_stride = at.value_stride();
  const Code* codes = at.codes + at.rank(lane);
  const Stored* values = at.values + (at.shares_values ? at.rank(lane) : lane);
  P sums[Count / width];
#pragma GCC unroll 16
  for (int i = 0; i < Count; i += width) sums[i / width] = load<P>(at.sums + lane + i);

  const auto descend = [&](const auto& values_of) {
#pragma GCC unroll 1
    for (int left = at.steps; left > 0; --left, values += value_stride, codes += code_stride) {
#pragma GCC unroll 16
      for (int i = 0; i < Count; i += width) sums[i / width] += values_of(i) * x_of(codes, i);
    }
  };
  if (at.shares_values) {
    descend([&](int) { return shared_of(values); });
  } else {
    // The hardware prefetcher misses these strided reads. So each pack prefetches as many values as
    // it reads, and together the packs of a phase cover a contiguous range.
    std::int64_t next = at.steps * (value_stride + lane);
    descend([&, first = at.values](int i) {
      if (i * int{sizeof(Stored)} % cache_line == 0) {
        prefetch(first, next);
        prefetch_stream<1>(first, next);
      }
      next += width;
      return load<P>(values + i);
    });
  }

  if (Count == width && lane + Count > at.active) {
    for (int i = 0; lane + i < at.active; ++i) at.sums[lane + i] = sums[0][i];
    return;
  }
#pragma GCC unroll 16
  for (int i = 0; i < Count; i += width) store(sums[i / width], at.sums + lane + i);
}

/// Sums `Count` lanes of one shifted run, as on a stencil's diagonals, which read contiguous
/// elements of x. Returns the number of lanes done.
template <int Count, int Width, class T, class Stored, class Code>
int walk_contiguous(const Phase<T, Stored, Code>& at, int lane) {
  using P = Pack<T, min(Count, Width)>;
  const auto x_of = [x = at.origin(lane)](const Code* codes, int i) {
    const T* stretch = x + *codes;
    asm("" : "+r"(stretch));  // or each pack gets a base of its own, and the registers run out
    return load<P>(stretch + i);
  };
  walk_packs<Count, P>(at, lane, x_of, [](const Stored* values) { return splat<P>(*values); });
  return Count;
}

/// Sums one pack of lanes in any mix of runs. Inactive lanes read what the last active one does,
/// and their sums are dropped.
template <int Width, class T, class Stored, class Code>
int walk_mixed(const Phase<T, Stored, Code>& at, int lane) {
  using P = Pack<T, Width>;
  std::int64_t ranks[Width]{};
  const T* origins[Width]{at.origin(lane)};
  for (int i = 1; i < Width; ++i) {
    ranks[i] = ranks[i - 1] + (at.heads >> (lane + i) & 1);
    origins[i] = origins[i - 1] + (at.shifts >> (lane + i) & 1);
  }
  const auto shared_of = [&](const Stored* values) { return gather<P>(values, ranks); };

  // Where nodes have three or more unknowns, a pack holds two columns at most.
  if (origins[0] == origins[Width - 1] && ranks[Width - 1] <= 1) {
    using Mask = decltype(P{} < P{});
    const auto in_second = pack_of<Mask>([&](int i) { return -ranks[i]; });
    const auto x_of = [=, x = origins[0], last = ranks[Width - 1]](const Code* codes, int) {
      const P first = splat<P>(x[codes[0]]);
      const P second = splat<P>(x[codes[last]]);
      return in_second < 0 ? second : first;
    };
    walk_packs<Width, P>(at, lane, x_of, shared_of);
  } else {
    const auto x_of = [&](const Code* codes, int) {
      return pack_of<P>([&](int i) { return origins[i][codes[ranks[i]]]; });
    };
    walk_packs<Width, P>(at, lane, x_of, shared_of);
  }
  return Width;
}

/// The case of runs that repeat their columns, as the unknowns of a node do. It gathers x once for
/// each run into a buffer, and spreads that over the lanes in registers.
template <int Width, class T, class Stored, class Code>
void walk_repeats(const Phase<T, Stored, Code>& at) {
  using P = Pack<T, Width>;
  using Indices = decltype(P{} < P{});
  constexpr int count = lanes / Width;
  // The gathers run this many steps ahead, so that their stores have reached the cache in time.
  constexpr int lead = 4, ring = 2 * lead;
  LaneSums<T, Width> sums;
  const std::int64_t runs = at.code_stride();
  Indices spreads[count];
  int firsts[count];
  unrolled<count>([&](auto p) {
    sums.packs[p] = load<P>(at.sums + p * Width);
    firsts[p] = at.rank(p * Width);
    spreads[p] = pack_of<Indices>([&](int i) { return at.rank(p * Width + i) - firsts[p]; });
  });
  alignas(P) T gathered[ring][lanes + Width]{};
  const Stored* values = at.values;
  const Code* codes = at.codes;
  for (int step = -lead; step < at.steps; ++step) {
    if (step + lead < at.steps) {
      prefetch_stream<1>(codes);
      for (std::int64_t k = 0; k < runs; ++k, ++codes) {
        at.prefetch_x(codes);
        gathered[(step + lead) % ring][k] = at.x[*codes];
      }
    }
    if (step < 0) continue;
    prefetch_stream<lanes>(values);
    unrolled<count>([&](auto p) {
      sums.packs[p] += load<P>(values + p * Width) *
                       permute(load<P>(gathered[step % ring] + firsts[p]), spreads[p]);
    });
    values += at.active;
  }
  T all[lanes];
  sums.store_to(all);
  std::copy_n(all, at.active, at.sums);
}

/// Adds a phase's products to its sums, with the loop that suits it. A phase with all 32 lanes
/// active is always its slice's first, so its sums start from zero.
template <int Width, class T, class Stored, class Code>
void walk(const Phase<T, Stored, Code>& at) {
  // Wider packs gather no faster, and span more runs.
  constexpr int narrow = min(Width, 4);
  if (at.heads == sliced::all_lanes) return walk_heads<narrow>(at);
  if (at.heads == first_lanes(at.active)) return walk_scalar<false>(at);
  // Very short rows form runs by chance, and wouldn't repay the packs' set-up.
  if (at.steps < 3 && at.code_stride() > 4) return walk_scalar<true>(at);
  if constexpr (Width * sizeof(T) > 16) {
    if (at.shifts == 0 && !at.shares_values && at.steps * at.active >= 128)
      return walk_repeats<Width>(at);
  }
  for (int lane = 0; lane < at.active;) {
    const int stretch = 1 + std::countr_one(at.shifts >> lane >> 1);
    lane += stretch == 32   ? walk_contiguous<32, Width>(at, lane)
            : stretch >= 16 ? walk_contiguous<16, Width>(at, lane)
            : stretch >= 8  ? walk_contiguous<8, Width>(at, lane)
            : stretch >= 4  ? walk_contiguous<4, Width>(at, lane)
                            : walk_mixed<narrow>(at, lane);
  }
}

}  // namespace weft::detail::simd
