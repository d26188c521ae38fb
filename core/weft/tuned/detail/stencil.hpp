// The stencil layout that `tune` builds for a matrix whose entries lie on a few diagonals. It is
// DIA, with no column indices, and with three differences.
//
//   - A place that has no entry holds `hole`, and adds no term. So an Inf in x reaches only the
//     rows that it does in CSR.
//   - A symmetric matrix stores no diagonal below the main one. Each of those points into its
//     mirror image, which an earlier row has just brought into the cache.
//   - Where many rows are alike, as with piecewise constant coefficients, each kind of row is
//     stored once, and every row has the number of its kind.
#pragma once

#include <cstdint>

#include <weft/macros.hpp>
#include <weft/space/atomics.hpp>
#include <weft/value.hpp>

namespace weft::detail::stencil {

inline constexpr int max_diagonals = 32;

/// The NaN with all bits set.
template <Value T>
WEFT_HOST_DEVICE T hole() {
  using R = RealOf<T>;
  return T(bits_as<R>(~AtomicBits<R>{0}));
}

/// It tests the upper 32 bits alone, which takes a GPU one instruction.
template <Value T>
WEFT_HOST_DEVICE bool is_hole(T value) {
  if constexpr (ComplexValue<T>) {
    return is_hole(value.real());
  } else {
    return bits_as<AtomicBits<T>>(value) >> (8 * sizeof(T) - 32) == ~0U;
  }
}

/// The layout without its values.
struct Pattern {
  std::int64_t rows;
  std::int64_t cols;
  int diagonals;
  const std::int32_t* kinds;            // each row's kind, or null if all are stored
  std::int32_t offsets[max_diagonals];  // each diagonal's column minus its row, ascending
  std::int64_t starts[max_diagonals];   // where its values begin

  [[nodiscard]] static std::int64_t scratch_values() { return 0; }
  /// The index of a row's value within each diagonal.
  [[nodiscard]] WEFT_HOST_DEVICE std::int64_t place_of(std::int64_t row) const {
    return kinds != nullptr ? kinds[row] : row;
  }
};

/// A view of a stencil matrix. `Stored` may be narrower than the type that the product is
/// computed in.
template <class Stored>
struct Matrix {
  Pattern pattern;
  const Stored* values;

  template <class Other>
  [[nodiscard]] Matrix<Other> as() const {
    return {pattern, static_cast<const Other*>(values)};
  }
};

/// Calls `visit(column, value)` for each entry of `row`, from left to right.
WEFT_DETAIL_CALLS_FUNCTOR
template <class Stored, class Visit>
WEFT_HOST_DEVICE void walk_row(const Pattern& pattern, const Stored* values, std::int64_t row,
                               const Visit& visit) {
  values += pattern.place_of(row);
  for (int d = 0; d < pattern.diagonals; ++d) {
    if (const Stored value = values[pattern.starts[d]]; !is_hole(value))
      visit(row + pattern.offsets[d], value);
  }
}

}  // namespace weft::detail::stencil
