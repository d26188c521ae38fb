// Finds the diagonals of a CSR matrix, and which of them each row has an entry on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include <weft/dense/copy.hpp>
#include <weft/detail/hash.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/tuned/stencil/bounded_set.hpp>
#include <weft/sparse/detail/any_csr.hpp>
#include <weft/tuned/detail/stencil.hpp>

namespace weft::detail::stencil {

/// Bit d is set if a row has an entry on diagonal d.
using Mask = std::uint32_t;

/// A `Pattern` with A's shape and diagonals. There is none if A has too many, or if the columns of
/// a row don't rise. Waits.
template <class Space>
std::optional<Pattern> find_diagonals(const char* op, const AnyPattern<Space>& A) {
  const BoundedSetStorage<Space> storage(A.space, max_diagonals);
  const BoundedSet found = storage.set;
  const AnyIndices offsets = A.offsets, columns = A.columns;
  const auto add_row = WEFT_LAMBDA(std::int64_t row) {
    const std::int64_t begin = offsets[row], length = offsets[row + 1] - begin;
    if (length > max_diagonals) return found.give_up();
    const bool is_as_long = row > 0 && begin - offsets[row - 1] == length;
    for (std::int64_t k = begin; k < begin + length; ++k) {
      if (k > begin && columns[k] <= columns[k - 1]) return found.give_up();
      if (is_as_long && columns[k] == columns[k - length] + 1) continue;  // the row before adds it
      const auto offset = static_cast<std::int32_t>(columns[k] - row);
      if (!found.insert(offset, hash(offset), [&](std::int32_t other) { return other == offset; }))
        return;
    }
  };
  for (const std::int64_t rows : {min(A.rows, 4096), A.rows}) {
    Backend<Space>::for_each(op, A.space, rows, add_row, 1024);
    if (storage.has_overflowed()) return {};
  }
  Pattern pattern{A.rows, A.cols, 0, nullptr, {}, {}};
  const auto slots = copy_to(Serial{}, storage.slots);
  for (std::int64_t i = 0; i < slots.size(); ++i) {
    if (slots[i] != BoundedSet::vacant) pattern.offsets[pattern.diagonals++] = slots[i];
  }
  std::sort(pattern.offsets, pattern.offsets + pattern.diagonals);
  return pattern;
}

template <class Space>
Vector<Mask, Space> find_masks(const char* op, const AnyPattern<Space>& A, const Pattern& pattern) {
  Vector<Mask, Space> masks(A.space, A.rows, uninitialized);
  Mask* mask_of = masks.data();
  const AnyIndices offsets = A.offsets, columns = A.columns;
  Backend<Space>::for_each(
      op, A.space, A.rows,
      WEFT_LAMBDA(std::int64_t row) {
        std::int64_t k = offsets[row];
        const std::int64_t end = offsets[row + 1];
        Mask mask = end - k == pattern.diagonals ? ~Mask{0} >> (max_diagonals - (end - k)) : 0;
        if (mask != 0) k = end;
        for (int d = 0; k < end; ++d) {
          if (columns[k] - row != pattern.offsets[d]) continue;
          mask |= Mask{1} << d;
          ++k;
        }
        mask_of[row] = mask;
      },
      1024);
  return masks;
}

}  // namespace weft::detail::stencil
