// The tuned products for complex, strided and block operands. A few rows of A are summed side by
// side, each in registers of its own.
#include <cstdint>
#include <cstring>
#include <utility>

#include <weft/impl/serial/simd/dispatch.hpp>
#include <weft/impl/serial/simd/pack.hpp>
#include <weft/impl/serial/tuned/leaf_runs.hpp>
#include <weft/impl/serial/tuned/parts.hpp>

namespace weft::detail::simd {
namespace {

/// `Width` values of `T`, in registers of up to `Size` bytes.
template <class T, int Width, int Size>
struct Line {
  using R = RealOf<T>;
  static constexpr int reals = Width * sizeof(T) / sizeof(R);
  static constexpr int width = min<int>(reals, Size / sizeof(R));
  static constexpr int count = reals / width;
  using P = std::conditional_t<width == 1, R, Pack<R, width>>;
  /// How many rows are summed side by side.
  static constexpr int abreast = count <= 2 ? 4 : 2;

  P packs[count]{};

  /// Adds `value` times the values at `x`.
  void add(T value, const T* x) {
    unrolled<count>([&](auto p) {
      P items;
      std::memcpy(&items, reinterpret_cast<const R*>(x) + p * width, sizeof(P));
      if constexpr (Real<T>) {
        packs[p] += value * items;
      } else {
        const P signs = pack_of<P>([](int i) { return i % 2 == 0 ? -1 : 1; });
        packs[p] += value.real() * items + (value.imag() * signs) * swap_neighbours(items);
      }
    });
  }
  void add(const Line& other) {
    unrolled<count>([&](auto p) { packs[p] += other.packs[p]; });
  }
  void store_to(T* sums) const {
    unrolled<count>([&](auto p) { store(packs[p], reinterpret_cast<R*>(sums) + p * width); });
  }
};

/// Gives `Width` values from the start of any row of X. Where they would pass X's end, they come
/// from a padded copy of its last rows.
template <class T, int Width>
class PaddedLines {
 public:
  explicit PaddedLines(const Lines<T>& X, T (&padded)[2 * Width])
      : data_(X.data), stride_(X.stride), padded_(padded) {
    const std::int64_t end = (X.rows - 1) * X.stride + X.count;
    tail_ = max(end - Width + 1, 0);
    if constexpr (Width > 1) {
      for (int i = 0; i < 2 * Width; ++i) padded[i] = tail_ + i < end ? X.data[tail_ + i] : T{};
    }
  }

  const T* operator[](std::int64_t row) const {
    const std::int64_t at = row * stride_;
    if (Width > 1 && at >= tail_) [[unlikely]]
      return padded_ + (at - tail_);
    return data_ + at;
  }

  void prefetch_row(std::int64_t row) const { prefetch<Cache::outer>(data_, row * stride_); }

 private:
  const T* data_;
  std::int64_t stride_;
  std::int64_t tail_;
  const T* padded_;
};

/// Where each step of a slice starts among its codes and values, and the lengths of its lanes.
struct Steps {
  struct Start {
    std::int32_t code;
    std::int32_t value;
  };
  Start starts[short_length];
  Start end{};
  int lengths[lanes];

  Steps(const sliced::Pattern& pattern, std::int64_t slice, const sliced::Header& header) {
    if (slice < pattern.row_slices()) {
      const sliced::LaneRow* lane_rows = pattern.lane_rows + slice * lanes;
      for (int lane = 0; lane < lanes; ++lane) lengths[lane] = max(lane_rows[lane].length(), 0);
    } else {
      for (int lane = 0; lane < lanes; ++lane) lengths[lane] = header.leaf_length(lane);
    }
    Start stride{sliced::count_lanes(header.heads), sliced::count_lanes(header.value_heads())};
    for (int lane = lanes - 1, step = 0; step < header.steps; --lane) {
      for (; step < lengths[lane]; ++step) {
        starts[step] = end;
        end = {end.code + stride.code, end.value + stride.value};
      }
      stride.code -= static_cast<int>(header.heads >> lane & 1);
      stride.value -= static_cast<int>(header.value_heads() >> lane & 1);
    }
  }
};

/// Without runs, the lanes differ by constant offsets, which frees registers.
template <class L, class Code, bool HasRuns, class Stored, class X>
void sum_lanes(const sliced::Matrix<Stored>& A, std::int64_t slice, const X x, bool prefetches_x,
               L* by_lane) {
  constexpr int abreast = L::abreast;
  const sliced::Header header = A.pattern.headers[slice];
  const Steps steps(A.pattern, slice, header);
  const Stored* values = A.values + header.values;
  const auto* codes = reinterpret_cast<const Code*>(A.pattern.codes + header.codes);
  // The first lanes touch the whole slice, too fast for the processor's own prefetcher. So each
  // group of lanes prefetches its share of as much again.
  const auto prefetch_share = [](const auto* items, int size, int lane) {
    constexpr int line = cache_line / sizeof(*items);
    for (int i = lane * size / lanes; i < (lane + abreast) * size / lanes; i += line)
      prefetch(items, max(size, 16 * line) + i);
  };
  // Wide codes lie far apart, and miss the cache. Those of the next slice have no base, if they are
  // wide too; otherwise the prefetch is merely useless.
  const std::int64_t later = min(slice + 2, A.pattern.slices() - 1);
  const auto next_codes =
      static_cast<int>((A.pattern.headers[later].codes - header.codes) / 2 - steps.end.code);
  for (int lane = 0; lane < lanes; lane += abreast) {
    prefetch_share(values, steps.end.value, lane);
    prefetch_share(codes, steps.end.code, lane);
    if (sizeof(Code) == 4 && prefetches_x) {
      for (int i = lane * next_codes / lanes; i < (lane + abreast) * next_codes / lanes; ++i)
        x.prefetch_row(codes[steps.end.code + i]);
    }
    L sums[abreast];
    const Stored* own_values[abreast];
    const Code* own_codes[abreast];
    std::int64_t origins[abreast];
    unrolled<abreast>([&](auto i) {
      own_values[i] =
          values + (HasRuns ? sliced::rank_among(header.value_heads(), lane + i) : lane + i);
      own_codes[i] = codes + (HasRuns ? sliced::rank_among(header.heads, lane + i) : lane + i);
      origins[i] = HasRuns ? static_cast<std::int32_t>(header.origin(lane + i)) : header.base;
    });
    // The lanes are sorted by length, so they end from the last to the first.
    int step = 0;
    unrolled<abreast>([&](auto ended) {
      constexpr int active = abreast - decltype(ended)::value;
      for (const int length = steps.lengths[lane + active - 1]; step < length; ++step) {
        const Steps::Start at = steps.starts[step];
        unrolled<active>([&](auto i) {
          sums[i].add(own_values[i][at.value], x[origins[i] + own_codes[i][at.code]]);
        });
      }
    });
    unrolled<abreast>([&](auto i) { by_lane[lane + i] = sums[i]; });
  }
}

/// Sums `Count` rows from `row` on.
template <class L, int Count, int Width, class Stored, class X, class T>
void sum_rows(const stencil::Matrix<Stored>& A, std::int64_t row, const X x, T* out) {
  const stencil::Pattern& pattern = A.pattern;
  L sums[Count];
  std::int64_t places[Count];
  unrolled<Count>([&](auto i) { places[i] = pattern.place_of(row + i); });
  for (int d = 0; d < pattern.diagonals; ++d) {
    const Stored* diagonal = A.values + pattern.starts[d];
    const std::int64_t column = row + pattern.offsets[d];
    prefetch(diagonal, places[0] + 4 * line_width<Stored>);
    unrolled<Count>([&](auto i) {
      if (const Stored value = diagonal[places[i]]; !stencil::is_hole(value)) [[likely]]
        sums[i].add(value, x[column + i]);
    });
  }
  unrolled<Count>([&](auto i) { sums[i].store_to(out + i * Width); });
}

}  // namespace

template <Value T, Value Stored, int Width>
void LineProducts<T, Stored, Width>::sum(const sliced::Matrix<Stored>& A, std::int64_t part,
                                         Lines<T> X, T* sums) {
  T padded[2 * Width];
  const PaddedLines<T, Width> x(X, padded);
  const bool prefetches_x = X.rows * X.stride * std::int64_t{sizeof(T)} > least_prefetched_bytes;
  dispatch([=, &A]<int Size>(Register<Size>) {
    using L = Line<T, Width, Size>;
    const sliced::Pattern& pattern = A.pattern;
    const sliced::SliceRange slices = pattern.slices_of(part);
    L by_lane[lanes];
    if (Width == 1 && prefetches_x && part >= pattern.windows)
      prefetch_next_leaf(pattern, slices.begin, [&](std::int64_t row) { x.prefetch_row(row); });
    for (std::int64_t slice = slices.begin; slice < slices.end; ++slice) {
      const sliced::Header& header = pattern.headers[slice];
      const auto sum = [&]<class Code>(Code /*type*/) {
        // Only a narrow line is short of registers.
        if (Width == 1 && header.heads == sliced::all_lanes) {
          sum_lanes<L, Code, Width != 1>(A, slice, x, prefetches_x, by_lane);
        } else {
          sum_lanes<L, Code, true>(A, slice, x, prefetches_x, by_lane);
        }
      };
      header.wide ? sum(std::uint32_t{}) : sum(std::uint16_t{});
      if (part >= pattern.windows) break;
      for (int lane = 0; lane < lanes; ++lane)
        by_lane[lane].store_to(sums +
                               Width * std::int64_t{pattern.lane_rows[slice * lanes + lane].place});
    }
    if (part < pattern.windows) return;
    for (int left = lanes / 2; left > 0; left /= 2) {
      for (std::int64_t i = 0; i < left; ++i) (by_lane[i] = by_lane[2 * i]).add(by_lane[2 * i + 1]);
    }
    by_lane[0].store_to(sums);
  });
}

template <Value T, Value Stored, int Width>
void LineProducts<T, Stored, Width>::sum(const stencil::Matrix<Stored>& A, std::int64_t part,
                                         Lines<T> X, T* sums) {
  T padded[2 * Width];
  const PaddedLines<T, Width> x(X, padded);
  dispatch([=, &A]<int Size>(Register<Size>) {
    using L = Line<T, Width, Size>;
    const std::int64_t first = part * leaf_size, count = leaf_length(A.pattern.rows - first);
    std::int64_t i = 0;
    for (; i + L::abreast <= count; i += L::abreast)
      sum_rows<L, L::abreast, Width>(A, first + i, x, sums + i * Width);
    for (; i < count; ++i) sum_rows<L, 1, Width>(A, first + i, x, sums + i * Width);
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define WEFT_LINE_PRODUCTS(T, Stored)         \
  template struct LineProducts<T, Stored, 1>; \
  template struct LineProducts<T, Stored, line_width<T>>;
// NOLINTEND(bugprone-macro-parentheses)
WEFT_LINE_PRODUCTS(float, float)
WEFT_LINE_PRODUCTS(double, float)
WEFT_LINE_PRODUCTS(double, double)
WEFT_LINE_PRODUCTS(Complex<float>, Complex<float>)
WEFT_LINE_PRODUCTS(Complex<double>, Complex<float>)
WEFT_LINE_PRODUCTS(Complex<double>, Complex<double>)

}  // namespace weft::detail::simd
