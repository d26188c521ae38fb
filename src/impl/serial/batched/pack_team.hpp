// The team of a CPU: one thread, whose SIMD lanes take `Width` systems at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <weft/batched/detail/batch.hpp>
#include <weft/batched/detail/team.hpp>
#include <weft/impl/serial/batched/numbers.hpp>
#include <weft/impl/serial/simd/prefetch.hpp>

namespace weft::detail::simd {

/// Moves the same element of `count` systems, `stride` apart, between memory and a pack. The lanes
/// from `count` on repeat the last system.
template <class U, Real R, int Width>
class Spread {
  using V = NumbersFor<U, R, Width>;
  using P = Pack<R, Width>;

 public:
  Spread(std::int64_t stride, int count) : stride_(stride), count_(count) {}

  /// Calls `loop(read)`, where `read(first)` gives a pack. Each case gets a loop of its own.
  template <class Loop>
  void reading(const Loop& loop) const {
    if (count_ == Width && stride_ == 1)
      return loop([](const U* first) { return gathered([=](int i) { return first[i]; }); });
    std::int64_t offsets[Width];
    for (int i = 0; i < Width; ++i) offsets[i] = min(i, count_ - 1) * stride_;
    loop([&](const U* first) { return gathered([&](int i) { return first[offsets[i]]; }); });
  }

  /// The same for `write(pack, first)`.
  template <class Loop>
  void writing(const Loop& loop) const {
    if (count_ == Width && stride_ == 1) {
      return loop(
          [](V pack, U* first) { unrolled<Width>([&](int i) { first[i] = item(pack, i); }); });
    }
    loop([this](const V& pack, U* first) {
      for (int i = 0; i < count_; ++i) first[i * stride_] = item(pack, i);
    });
  }

 private:
  template <class Item>
  static V gathered(const Item& item) {
    if constexpr (ComplexValue<U>) {
      return {pack_of<P>([&](int i) { return item(i).real(); }),
              pack_of<P>([&](int i) { return item(i).imag(); })};
    } else {
      return pack_of<P>(item);
    }
  }

  static U item(const V& pack, int i) {
    if constexpr (ComplexValue<U>) {
      return {pack.real().items[i], pack.imag().items[i]};
    } else {
      return static_cast<U>(pack.items[i]);
    }
  }

  std::int64_t stride_;
  int count_;
};

template <Value T, int Width>
class PackTeam : public batched::Solo {
  using R = RealOf<T>;
  template <class U>
  using TileOf = batched::Tile<NumbersFor<U, R, Width>>;

 public:
  /// It takes `count` systems from `first` on.
  PackTeam(std::int64_t first, int count, std::byte* scratch)
      : first_(first), count_(count), free_(reinterpret_cast<NumbersFor<T, R, Width>*>(scratch)) {}

  /// Each step also prefetches a cache line of the next systems, so that memory and arithmetic
  /// overlap. An LU factorisation takes as many steps as its matrices have lines.
  template <class Body>
  void for_each(int begin, int end, const Body& body) const {
    std::int64_t ahead = stream_.next;
    for (int i = begin; i < end; ++i, ahead += cache_line) {
      prefetch(stream_.base, min(ahead, stream_.end));
      body(i);
    }
    stream_.next = ahead;
  }

  /// It takes no branch on a single lane, which would be mispredicted.
  template <class V>
  static void swap_rows(const batched::Tile<V>& a, int k, Reals<R, Width> other) {
    using Index = Reals<R, Width>;
    if (!any(Index(k) < other)) return;
    if (a.rows() - k <= Width / 2) {
      for (int i = k + 1; i < a.rows(); ++i) exchange_where(other == Index(i), a, k, i);
      return;
    }
    V* rows[Width];
    unrolled<Width>([&](int lane) { rows[lane] = &a(static_cast<int>(other.items[lane]), 0); });
    for (int j = 0; j < a.cols(); ++j) {
      const V upper = a(k, j);
      V pivot_row = upper;
      unrolled<Width>([&](auto lane) {
        const V lower = rows[lane][j];
        pivot_row = with_lane<lane>(pivot_row, lower);
        rows[lane][j] = with_lane<lane>(lower, upper);
      });
      a(k, j) = pivot_row;
    }
  }

  template <class U>
  TileOf<U> tile(int rows, int cols) {
    return batched::take_tile<NumbersFor<U, R, Width>>(free_, rows, cols);
  }

  template <class U>
  TileOf<U> load(const batched::Batch<const U>& from) {
    const TileOf<U> to = tile<U>(from.rows, from.cols);
    read(from, to);
    look_ahead(from);
    return to;
  }

  static void wait_for_loads() {}

  template <class U>
  void read(const batched::Batch<const U>& from, const TileOf<U>& to) const {
    Spread<U, R, Width>(from.system_stride, count_).reading([&](const auto& gather) {
      each_element(from, to, [&](const U* element, auto& pack) { pack = gather(element); });
    });
  }

  template <class U>
  void store(const TileOf<U>& from, const batched::Batch<U>& to) const {
    Spread<U, R, Width>(to.system_stride, count_).writing([&](const auto& write) {
      each_element(to, from, [&](U* element, const auto& pack) { write(pack, element); });
    });
  }

  void report(Reals<R, Width> status, const batched::Batch<int>& to) const {
    store({&status, 1, 1}, to);
  }

 private:
  /// Prefetches the next systems of a batch with few gaps. `for_each` does so for the first
  /// operand, which is the largest.
  template <class U>
  void look_ahead(const batched::Batch<const U>& batch) {
    const std::int64_t size = std::int64_t{batch.rows} * batch.cols;
    if (size == 0 || batch.system_stride < size || batch.system_stride > 2 * size) return;
    const auto* own = reinterpret_cast<const std::byte*>(batch.at(first_, 0, 0));
    const std::int64_t bytes = Width * batch.system_stride * std::int64_t{sizeof(U)};
    if (stream_.base == nullptr) {
      stream_ = {own, bytes, 2 * bytes};
    } else {
      for (std::int64_t i = bytes; i < 2 * bytes; i += cache_line) prefetch(own, i);
    }
  }

  /// Pairs the first system's elements with the tile's packs, in the order of their addresses.
  template <class U, class V, class Visit>
  void each_element(batched::Batch<U> batch, batched::Tile<V> tile, const Visit& visit) const {
    if (batch.rows == 0 || batch.cols == 0) return;
    std::ptrdiff_t outer = batched::tile_pitch(tile.cols()), inner = 1;
    if (batch.is_column_major()) {
      batch = batch.transposed();
      std::swap(outer, inner);
    }
    for (int i = 0; i < batch.rows; ++i) {
      U* line = batch.at(first_, i, 0);
      V* packs = &tile(0, 0) + i * outer;
      for (int j = 0; j < batch.cols; ++j) visit(line + j * batch.col_stride, packs[j * inner]);
    }
  }

  std::int64_t first_;
  int count_;
  NumbersFor<T, R, Width>* free_;
  mutable struct {
    const std::byte* base;
    std::int64_t next, end;
  } stream_{};
};

}  // namespace weft::detail::simd
