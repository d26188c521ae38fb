// Square roots of sums of squares, without overflow or underflow.
#pragma once

#include <limits>

#include <weft/detail/rounded.hpp>

namespace weft::detail {

template <Real T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();

template <Real T>
inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

template <Real T>
WEFT_HOST_DEVICE bool is_finite(T x) {
  return modulus(x) < infinity<T>;
}

/// A plain sum of squares is accurate unless it overflows or falls below `tiny`. In those cases the
/// values are first multiplied by `down` or `up`. These powers of two bring every square that
/// matters into range, with room to add 2^40 of them.
template <Real T>
struct SquareRange {
  static constexpr bool single = sizeof(T) == sizeof(float);
  static constexpr T tiny = static_cast<T>(single ? 0x1p-60 : 0x1p-900);
  static constexpr T up = static_cast<T>(single ? 0x1p88 : 0x1p600);
  static constexpr T down = static_cast<T>(single ? 0x1p-96 : 0x1p-600);

  /// The factor that the values need, given their plain sum of squares.
  WEFT_HOST_DEVICE static T factor_for(T plain) {
    if (plain == infinity<T>) return down;
    return plain < tiny ? up : T{1};
  }
};

}  // namespace weft::detail
