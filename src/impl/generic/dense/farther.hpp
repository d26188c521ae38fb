#pragma once

#include <weft/dense/farthest_pair.hpp>
#include <weft/macros.hpp>
#include <weft/primitives/reducers.hpp>

namespace weft::detail {

/// Keeps the farther of two pairs. The order is total, so pairs can be met in any sequence.
template <class Distance>
struct Farther {
  using value_type = FarthestPair<Distance>;

  /// The first pair, at distance 0. Any pair that is apart beats it, and it wins if none is.
  [[nodiscard]] WEFT_HOST_DEVICE static value_type identity() { return {0, 0, 1}; }

  [[nodiscard]] WEFT_HOST_DEVICE static bool beats(const value_type& a, const value_type& b) {
    const Distance x = a.squared_distance;
    const Distance y = b.squared_distance;
    if (x < y) return false;
    if (y < x) return true;
    if (is_nan(x) != is_nan(y)) return is_nan(x);
    return a.first != b.first ? a.first < b.first : a.second < b.second;
  }

  WEFT_HOST_DEVICE value_type operator()(const value_type& a, const value_type& b) const {
    return beats(b, a) ? b : a;
  }
};

}  // namespace weft::detail
