// The tables that give each column of a row of a sparse product a slot, in which its terms are
// added. Neither owns its memory, which is one tag for each slot.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace weft::detail::serial {

struct Inserted {
  std::int64_t slot;  // with 32 bits, GCC would pack the pair into a register in the inner loop
  bool is_new;
};

/// A slot for every column, tagged with the last row that had it. Before the first `insert`, the
/// tags must be -1.
struct DenseTable {
  std::int32_t* tags;
  std::int32_t row;

  [[nodiscard]] Inserted insert(std::int32_t column) const {
    const bool is_new = tags[column] != row;
    tags[column] = row;
    return {column, is_new};
  }
  [[nodiscard]] static std::int64_t slot_of(std::int32_t column) { return column; }
};

/// Linear probing, in a table that is at most a quarter full. A slot is tagged with its column.
class HashTable {
 public:
  [[nodiscard]] static std::int64_t slots_for(std::int64_t columns) {
    const auto wanted = std::clamp<std::int64_t>(4 * columns, 2, std::int64_t{1} << 31);
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(wanted)));
  }

  /// Empties the table, for a row of up to that many columns.
  HashTable(std::int32_t* tags, std::int64_t columns)
      : tags_(tags),
        mask_(static_cast<std::uint32_t>(slots_for(columns) - 1)),
        shift_(std::countl_zero(mask_)) {
    std::fill_n(tags, slots_for(columns), vacant);
  }

  [[nodiscard]] Inserted insert(std::int32_t column) const {
    std::uint32_t slot = static_cast<std::uint32_t>(column) * 0x9e3779b1U >> shift_;
    // One branch, which is seldom taken, where two would each be hard to predict.
    while (std::min(static_cast<std::uint32_t>(tags_[slot] ^ column),
                    static_cast<std::uint32_t>(tags_[slot] ^ vacant)) != 0)
      slot = (slot + 1) & mask_;
    const bool is_new = tags_[slot] == vacant;
    tags_[slot] = column;
    return {slot, is_new};
  }
  /// Inserts the column if it is new.
  [[nodiscard]] std::int64_t slot_of(std::int32_t column) const { return insert(column).slot; }

 private:
  static constexpr std::int32_t vacant = -1;

  std::int32_t* tags_;
  std::uint32_t mask_;
  int shift_;
};

}  // namespace weft::detail::serial
