// Walks the terms of a row of A B with a warp, 32 at a time and in order. The lanes run on from one
// row of B into the next, so they stay busy however short or uneven those are.
#pragma once

#include <cstdint>

#include <weft/impl/cuda/sparse/row_product.hpp>
#include <weft/impl/cuda/sparse/spgemm/warp.cuh>
#include <weft/primitives/reducers.hpp>

namespace weft::detail::gpu {

/// Past every column.
inline constexpr int no_column = highest<int>;

/// A row of A or C.
struct RowSpan {
  __device__ RowSpan(const AnyIndices& offsets, int row) : first(offsets[row]) {
    length = static_cast<int>(min(offsets[row + 1] - first, highest<int>));
  }
  RowSpan() = default;

  std::int64_t first = 0;
  int length = 0;
};

/// The columns from `first` to `last`, both included.
struct Window {
  int first = 0;
  int last = no_column;
};

/// Entries of B.
struct EntryRange {
  int begin = 0;
  int end = 0;
};

__device__ inline EntryRange row_of_b(const FactorPair& factors, std::int64_t entry_of_a) {
  const int* bounds = factors.b_offsets + __ldg(factors.a_columns + entry_of_a);
  return {__ldg(bounds), __ldg(bounds + 1)};
}

/// The part of a sorted row that lies in the window. The two binary searches run together.
__device__ inline EntryRange clip(const FactorPair& factors, EntryRange row, Window window) {
  EntryRange part{row.begin, row.begin};
  for (int n = row.end - row.begin; n > 0; n /= 2) {
    const int low = __ldg(factors.b_columns + part.begin + n / 2);
    const int high = __ldg(factors.b_columns + part.end + n / 2);
    if (low < window.first) part.begin += n - n / 2;
    if (high <= window.last) part.end += n - n / 2;
  }
  return part;
}

template <class T>
__device__ T value_of_b(const FactorPair& factors, const T* values, int entry) {
  return values[factors.b_origins != nullptr ? __ldg(factors.b_origins + entry) : entry];
}

/// One lane's term.
struct Term {
  bool exists;
  int holder;  // the lane whose `entry()` of A is its first factor
  int entry_of_b;
  unsigned heads;  // the lanes, but for the first, whose term starts a row of B
};

/// The terms of 32 consecutive entries of A.
class Chunk {
 public:
  /// `range` has the entries of B that this lane's entry of A multiplies.
  __device__ explicit Chunk(EntryRange range) : entry_(lane_rank()) {
    int length = range.end - range.begin;
    // The entries that have terms move to the first lanes.
    if (const unsigned filled = __ballot_sync(whole_warp, length > 0);
        (filled & (filled + 1)) != 0) {
      const bool holds_one = lane_rank() < __popc(filled);
      entry_ = holds_one ? static_cast<int>(__fns(filled, 0, lane_rank() + 1)) : 0;
      range.begin = __shfl_sync(whole_warp, range.begin, entry_);
      length = __shfl_sync(whole_warp, length, entry_);
      if (!holds_one) length = 0;
    }
    const int through = inclusive_sum(length);
    terms_ = from_last_lane(through);
    start_ = length > 0 ? through - length : highest<int>;
    shift_ = range.begin - (through - length);
  }

  [[nodiscard]] __device__ int terms() const { return terms_; }
  /// Which of the chunk's entries this lane holds, if it `holds_entry`.
  [[nodiscard]] __device__ int entry() const { return entry_; }
  [[nodiscard]] __device__ bool holds_entry() const { return start_ < terms_; }

  /// Term `first + lane_rank()`. `first` must be below `terms()`.
  [[nodiscard]] __device__ Term term(int first) const {
    const auto place = static_cast<unsigned>(start_ - first);
    const unsigned heads = warp_or(place < warp_size ? 1U << place : 0) & ~1U;
    const int holder = __popc(__ballot_sync(whole_warp, start_ <= first)) - 1 + turn_of(heads);
    const int shift = __shfl_sync(whole_warp, shift_, holder);
    const bool exists = lane_rank() < terms_ - first;
    return {exists, holder, exists ? shift + first + lane_rank() : 0, heads};
  }

  /// How many heads are at or below this lane.
  [[nodiscard]] __device__ static int turn_of(unsigned heads) {
    return __popc(heads << (warp_size - 1 - lane_rank()));
  }

 private:
  int entry_;
  int terms_;
  int start_;  // the number of this lane's first term
  int shift_;  // from a term's number to its entry of B
};

/// The chunk that starts `first` entries into a row of A.
__device__ inline Chunk chunk_at(const FactorPair& factors, RowSpan row, int first, Window window) {
  EntryRange range;
  if (first + lane_rank() < row.length) range = row_of_b(factors, row.first + first + lane_rank());
  return Chunk(window.last == no_column ? range : clip(factors, range, window));
}

/// Calls `use(load(term))` for the terms of a chunk, from `first` on in steps of `stride`, while it
/// returns true. Each step's loads are issued before the one before it is used.
template <class Load, class Use>
__device__ bool for_each_step(const Chunk& chunk, int first, int stride, const Load& load,
                              const Use& use) {
  if (first >= chunk.terms()) return true;
  for (auto next = load(chunk.term(first)); first < chunk.terms();) {
    const auto loaded = next;
    first += stride;
    if (first < chunk.terms()) next = load(chunk.term(first));
    if (!use(loaded)) return false;
  }
  return true;
}

/// A term's column, or `no_column`.
struct LoadColumn {
  const int* columns;

  __device__ int operator()(const Term& term) const {
    return term.exists ? __ldg(columns + term.entry_of_b) : no_column;
  }
};

/// The kernels that give each row or piece a warp have this many in a block.
inline constexpr int row_warps = 4;

__device__ inline std::int64_t warp_of_grid() {
  return std::int64_t{blockIdx.x} * row_warps + warp_rank();
}

/// Work that a kernel appends to.
struct PieceList {
  Piece* pieces;
  int* size;

  /// The whole warp must call.
  __device__ void append(int row, bool wanted) const {
    const int place = reserve(size, wanted ? 1 : 0);
    if (wanted) pieces[place] = {row, 0};
  }
};

}  // namespace weft::detail::gpu
