// Substitution, which overwrites the first n rows of x with the solution of a triangular system.
#pragma once

#include <cstdint>

#include <weft/batched/detail/team.hpp>

namespace weft::detail::batched {

enum class Substitution : std::uint8_t { unit_forward, forward, back };

/// `entry(i, k)` gives the triangle.
template <Substitution Kind, class Team, class Entry, class Matrix>
WEFT_HOST_DEVICE void substitute(const Team& team, int n, const Entry& entry, const Matrix& x) {
  using V = NumberOf<Matrix>;
  constexpr bool is_back = Kind == Substitution::back;
  in_turn(0, n, [&](int step) {
    const int k = is_back ? n - 1 - step : step;
    if constexpr (Kind != Substitution::unit_forward) {
      const Divisor<V> divide(entry(k, k));
      team.for_each(0, x.cols(), [&](int j) { x(k, j) = divide(x(k, j)); });
    }
    team.for_each(is_back ? 0 : k + 1, is_back ? k : n, [&](int i) {
      const V factor = entry(i, k);
      in_turn(0, x.cols(), [&](int j) { x(i, j) = sub(x(i, j), mul(factor, x(k, j))); });
    });
  });
}

}  // namespace weft::detail::batched
