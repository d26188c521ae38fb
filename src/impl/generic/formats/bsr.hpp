// BSR, and its summation order on every space. For block sizes 2 to 5, the blocks of a block row
// are dealt round-robin to `block_groups` groups. Each group keeps a partial sum for each position
// in a block, and a row adds its partial sums by group and then by column. With other block sizes,
// a row is added from left to right.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include <weft/formats/bsr.hpp>
#include <weft/impl/generic/formats/common.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft::detail::formats {

/// With a thread to each partial sum, the groups nearly fill a warp, or half of one for size 2.
template <int Size>
inline constexpr int block_groups = 6 - Size;

WEFT_HOST_DEVICE inline std::int64_t slot_in(const Bsr& A, std::int64_t block, std::int64_t row,
                                             std::int64_t column) {
  return block * A.size * A.size +
         (A.layout == Layout::row_major ? row * A.size + column : column * A.size + row);
}

template <class Use>
WEFT_HOST_DEVICE void each_entry(const Bsr& A, std::int64_t row, const Use& use) {
  const std::int64_t block_row = row / A.size;
  for (std::int64_t block = A.offsets[block_row]; block < A.offsets[block_row + 1]; ++block) {
    const std::int64_t first = A.columns[block] * A.size;
    for (std::int64_t j = 0; j < min(A.size, A.cols - first); ++j)
      use(first + j, slot_in(A, block, row - block_row * A.size, j));
  }
}

template <class Space>
void check(const char* op, Space space, const Bsr& A) {
  check_rising(op, space, "offsets", footprint(A.offsets, A.block_rows() + 1), 0, A.blocks);
  check_below(op, space, "columns", footprint(A.columns, A.blocks), div_up(A.cols, A.size));
}

/// Multiplies one block row.
template <int Size, class T, class Space, class Stored, class Store>
struct MultiplyBlockRow {
  WithValues<Stored, Bsr> A;
  VectorView<const T, Space> x;
  Store store;

  WEFT_HOST_DEVICE void operator()(std::int64_t i) const {
    constexpr int groups = block_groups<Size>;
    const std::int64_t row_stride = slot_in(A, 0, 1, 0), column_stride = slot_in(A, 0, 0, 1);
    T totals[Size]{};
    for (int group = 0; group < groups; ++group) {
      T sums[Size][Size]{};
      for (std::int64_t block = std::int64_t{A.offsets[i]} + group; block < A.offsets[i + 1];
           block += groups) {
        const Stored* values = A.values + block * Size * Size;
        const std::int64_t first = std::int64_t{A.columns[block]} * Size;
        for (int c = 0; c < Size && first + c < A.cols; ++c) {
          const T factor = x[first + c];
          for (int r = 0; r < Size; ++r)
            sums[c][r] =
                add(sums[c][r], mul(T(values[r * row_stride + c * column_stride]), factor));
        }
      }
      for (int c = 0; c < Size; ++c) {
        for (int r = 0; r < Size; ++r) totals[r] = add(totals[r], sums[c][r]);
      }
    }
    for (int r = 0; r < min<std::int64_t>(Size, A.rows - i * Size); ++r)
      store(i * Size + r, totals[r]);
  }
};

template <class T, class Space, class Stored>
void multiply(const WithValues<Stored, Bsr>& A, const Spmv<T, Space>& product) {
  const Space space = product.y.space();
  switch (A.size) {
    case 1:
      return CsrProductOps<T, Space, Index, Index, Stored>::spmv(
          {Unchecked{}, space, A.rows, A.cols, A.slots, A.offsets, A.columns, A.values}, product);
    case 2: return FormatKernels<Space>::template multiply_bsr<2>(A, product);
    case 3: return FormatKernels<Space>::template multiply_bsr<3>(A, product);
    case 4: return FormatKernels<Space>::template multiply_bsr<4>(A, product);
    case 5: return FormatKernels<Space>::template multiply_bsr<5>(A, product);
    default: break;
  }
  const UpdateRow<T, Space> store{product};
  Backend<Space>::for_each(
      "spmv", space, A.rows, WEFT_LAMBDA(std::int64_t row) {
        T sum{};
        each_entry(A, row, [&](std::int64_t column, std::int64_t slot) {
          sum = add(sum, mul(T(A.values[slot]), store.product.x[column]));
        });
        store(row, sum);
      });
}

/// Numbers the blocks of a canonical pattern, by ranking the entries that come first in
/// their block.
template <class Space>
Offsets<Space> rank_blocks(const char* op, const AnyPattern<Space>& A, std::int64_t size) {
  const auto side = static_cast<std::uint32_t>(size);
  return rank_entries(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        const std::int64_t first = A.columns[k] - static_cast<std::uint32_t>(A.columns[k]) % side;
        if (k > A.offsets[row] && A.columns[k - 1] >= first) return false;
        for (std::int64_t above = row - static_cast<std::uint32_t>(row) % side; above < row;
             ++above) {
          const std::int64_t end = A.offsets[above + 1];
          const std::int64_t place = lower_bound(A.columns, A.offsets[above], end, first);
          if (place < end && A.columns[place] < first + size) return false;
        }
        return true;
      });
}

template <class Space>
void write_blocks(const char* op, const AnyPattern<Space>& A, const std::int64_t* rank,
                  const Bsr& pattern, WritableIndices slots) {
  const std::int64_t size = pattern.size;
  assign(
      op, writable(A.space, pattern.offsets, pattern.block_rows() + 1),
      WEFT_LAMBDA(std::int64_t i) {
        return static_cast<Index>(rank[A.offsets[min(i * size, A.rows)]]);
      });
  Index* columns = writable(pattern.columns);
  for_each_entry(
      op, A, WEFT_LAMBDA(std::int64_t row, std::int64_t k) {
        // A block's index within its block row is the number of blocks to its left. Each of those
        // is counted in the row that holds its first entry.
        const std::int64_t top = row - row % size, column = A.columns[k] / size;
        std::int64_t block = rank[A.offsets[top]];
        for (std::int64_t r = top; r < min(top + size, A.rows); ++r) {
          block += rank[lower_bound(A.columns, A.offsets[r], A.offsets[r + 1], column * size)] -
                   rank[A.offsets[r]];
        }
        if (rank[k + 1] > rank[k]) columns[block] = static_cast<Index>(column);
        slots.set(k, slot_in(pattern, block, row - top, A.columns[k] - column * size));
      });
}

template <class Space>
struct Builder<Bsr, Space> : Request<Space> {
  static constexpr ErrorText error_text{"BSR", "use CSR or a smaller block_size"};
  static constexpr bool adds_duplicates = true;

  explicit Builder(const Request<Space>& request)
      : Request<Space>(request), ranks(request.A.space) {
    const std::optional<std::int64_t> given = request.options.block_size;
    std::int64_t least_bytes = highest<std::int64_t>;
    for (std::int64_t size = given.value_or(1); size <= given.value_or(6); ++size) {
      auto [starts, blocks] = rank_blocks(request.op, request.A, size);
      const std::int64_t bytes = given ? 0
                                       : blocks * (size * size * request.value_bytes + 4) +
                                             div_up(request.A.rows, size) * 4;
      if (bytes >= least_bytes) continue;
      least_bytes = bytes;
      ranks = std::move(starts);
      pattern = {request.A.rows, request.A.cols, blocks * size * size,
                 size,           blocks,         request.options.layout};
    }
    check_count(request.op, "blocks", pattern.blocks);
  }

  [[nodiscard]] std::string explain() const {
    return message(pattern.blocks, " blocks of ", pattern.size, " x ", pattern.size);
  }
  void write(WritableIndices slots) const {
    write_blocks(this->op, this->A, ranks.data(), pattern, slots);
  }

  Vector<std::int64_t, Space> ranks;
  Bsr pattern;
};

}  // namespace weft::detail::formats
