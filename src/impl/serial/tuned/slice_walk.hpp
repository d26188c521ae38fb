// Ways to add up the lanes of a slice. Each takes a phase: steps in which the same lanes take part.
//
// x is gathered by plain loads, since the gather instructions are slow on AMD's processors and
// under Intel's microcode against Downfall.
#pragma once

#include <bit>
#include <cstdint>

#include <weft/impl/serial/simd/pack.hpp>
#include <weft/impl/serial/simd/prefetch.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::simd {

using sliced::count_of;
using sliced::first_lanes;
using sliced::LaneMask;

/// Asks for `Count` items of a stream, well past `items[i]`, so that waiting for the matrix doesn't
/// hold up the reads of x. That costs a twentieth where the matrix is already in the cache.
template <int Count, class T>
void prefetch_stream(const T* items, std::int64_t i = 0) {
  constexpr int ahead = 1024;
  constexpr int line = cache_line / sizeof(T);
  for (int k = 0; k < Count; k += line) prefetch<Cache::outer>(items, i + ahead + k);
}

template <class T, class Stored, class Code>
struct Phase {
  int steps;
  int active;      // the first so many lanes take part
  LaneMask heads;  // among those
  LaneMask shifts;
  bool shares_values;
  int lookahead;  // to the code whose element of x is prefetched
  const Stored* values;
  const Code* codes;
  const T* x;  // at the slice's base
  T* sums;

  [[nodiscard]] std::int64_t code_stride() const { return count_of(heads); }
  [[nodiscard]] std::int64_t value_stride() const { return shares_values ? code_stride() : active; }
  [[nodiscard]] int rank(int lane) const { return sliced::rank_among(heads, lane); }
  [[nodiscard]] const T* origin(int lane) const {
    return x + count_of(shifts & first_lanes(lane + 1));
  }

  /// Columns that need 32 bits lie far apart, and miss the cache. The later code may be another
  /// slice's, and so mean nothing here.
  void prefetch_x(const Code* code) const {
    if constexpr (sizeof(Code) == 4) prefetch(x, code[lookahead]);
  }
};

/// All 32 lanes, each with a code of its own.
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

/// One entry at a time, which needs no set-up.
template <bool HasRuns, class T, class Stored, class Code>
void walk_singly(Phase<T, Stored, Code> at) {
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

/// Takes `Count` lanes from `lane` on down the steps. `x_of(codes, i)` is x for the pack that
/// starts `i` lanes on, and `shared_of(values)` any pack's values, if the runs share them.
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
    // The processor can't foresee reads in columns, so between them the packs of a phase prefetch
    // as many values as they take.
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

/// `Count` lanes of one shifted run, as on a stencil's diagonals, read a stretch of x.
template <int Count, int Width, class T, class Stored, class Code>
int walk_stretch(const Phase<T, Stored, Code>& at, int lane) {
  using P = Pack<T, min(Count, Width)>;
  const auto x_of = [x = at.origin(lane)](const Code* codes, int i) {
    const T* stretch = x + *codes;
    asm("" : "+r"(stretch));  // or each pack gets a base of its own, and the registers run out
    return load<P>(stretch + i);
  };
  walk_packs<Count, P>(at, lane, x_of, [](const Stored* values) { return splat<P>(*values); });
  return Count;
}

/// A pack of any lanes. Idle ones read what the last active one does, and their sums are dropped.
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

/// Adds a phase's products to its sums. One of all 32 lanes is its slice's first.
template <int Width, class T, class Stored, class Code>
void walk(const Phase<T, Stored, Code>& at) {
  // Wider packs gather no faster, and span more runs.
  constexpr int narrow = min(Width, 4);
  if (at.heads == sliced::all_lanes) return walk_heads<narrow>(at);
  if (at.heads == first_lanes(at.active)) return walk_singly<false>(at);
  // Very short rows form runs by chance, and wouldn't repay the packs' set-up.
  if (at.steps < 3 && at.code_stride() > 4) return walk_singly<true>(at);
  for (int lane = 0; lane < at.active;) {
    const int stretch = 1 + std::countr_one(at.shifts >> lane >> 1);
    lane += stretch == 32   ? walk_stretch<32, Width>(at, lane)
            : stretch >= 16 ? walk_stretch<16, Width>(at, lane)
            : stretch >= 8  ? walk_stretch<8, Width>(at, lane)
            : stretch >= 4  ? walk_stretch<4, Width>(at, lane)
                            : walk_mixed<narrow>(at, lane);
  }
}

}  // namespace weft::detail::simd
