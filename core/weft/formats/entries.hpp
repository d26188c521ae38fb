// Access to single entries of a view of CSR or of its variants, from the body of a `for_each` or
// from your own kernels. Rows and columns count from 0. A position outside the matrix has no entry.
#pragma once

#include <cstdint>

#include <weft/detail/search.hpp>
#include <weft/formats/csr_variants.hpp>
#include <weft/macros.hpp>
#include <weft/space/atomics.hpp>

namespace weft {

namespace detail {

template <bool Sorted, class View>
WEFT_HOST_DEVICE typename View::element_type* find_entry(const View& view, std::int64_t row,
                                                         std::int64_t column) {
  if (row < 0 || row >= view.rows()) return nullptr;
  const auto A = formats::as_gapped_csr(view);
  auto [k, end] = range_of(A, row);
  if constexpr (Sorted) {
    k = lower_bound(A.columns, k, end, column + A.base);
    end = min(end, k + 1);
  }
  for (; k < end; ++k) {
    if (A.columns[k] == column + A.base) return &view.values()[k];
  }
  return nullptr;
}

}  // namespace detail

/// The first stored value at (`row`, `column`), or null. The row needn't be sorted.
template <detail::formats::RowWise View>
[[nodiscard]] WEFT_HOST_DEVICE typename View::element_type* find_entry(const View& A,
                                                                       std::int64_t row,
                                                                       std::int64_t column) {
  return detail::find_entry<false>(A, row, column);
}

/// `find_entry` by binary search, for a row that is sorted.
template <detail::formats::RowWise View>
[[nodiscard]] WEFT_HOST_DEVICE typename View::element_type* find_sorted_entry(const View& A,
                                                                              std::int64_t row,
                                                                              std::int64_t column) {
  return detail::find_entry<true>(A, row, column);
}

/// Adds `value` to the entry that `find_entry` finds, and returns whether there was one. It adds
/// atomically, and so in no fixed order. For reproducible sums, use an `Assembler`.
template <detail::formats::RowWise View>
WEFT_HOST_DEVICE bool add_to_entry(const View& A, std::int64_t row, std::int64_t column,
                                   typename View::element_type value) {
  auto* const entry = weft::find_entry(A, row, column);
  if (entry != nullptr) weft::atomic_add(entry, value);
  return entry != nullptr;
}

}  // namespace weft
