// Cholesky's factorisation, a column at a time. It touches the lower triangle alone.
#pragma once

#include <weft/batched/detail/team.hpp>
#include <weft/batched/detail/triangular.hpp>

namespace weft::detail::batched {

/// A = L L', in place, where `diagonal_for(k, A's diagonal entry, pivot)` gives L's diagonal.
template <class Team, class Matrix, class Diagonal>
WEFT_HOST_DEVICE void cholesky_columns(const Team& team, const Matrix& a,
                                       const Diagonal& diagonal_for) {
  using V = NumberOf<Matrix>;
  const int n = a.rows();
  in_turn(0, n, [&](int k) {
    const V given = a(k, k);
    team.for_each(k, n, [&](int i) {
      V rest = a(i, k);
      in_turn(0, k, [&](int m) { rest = sub(rest, conj_mul(a(k, m), a(i, m))); });
      a(i, k) = rest;
    });
    const RealFor<V> diagonal = diagonal_for(k, given, real_part(a(k, k)));
    team.for_each(k, n, [&](int i) { a(i, k) = i == k ? V(diagonal) : div(a(i, k), diagonal); });
  });
}

/// Returns the status. From a pivot that isn't positive on, L is NaN.
template <class Team, class Matrix>
WEFT_HOST_DEVICE auto cholesky_factor(const Team& team, const Matrix& a) {
  using V = NumberOf<Matrix>;
  IndexFor<V> status(0);
  cholesky_columns(team, a, [&](int k, [[maybe_unused]] V given, RealFor<V> pivot) {
    if constexpr (HasParts<V>)
      status = first_failure(status, !is_not_real(given, magnitude(given.real())), k);
    status = first_failure(status, is_positive_and_finite(pivot), k);
    return unless_failed(status, root(pivot));
  });
  return status;
}

/// x = A^-1 x
template <class Team, class Factor, class Matrix>
WEFT_HOST_DEVICE void cholesky_solve(const Team& team, const Factor& lower, const Matrix& x) {
  substitute<Substitution::forward>(team, lower.rows(), lower, x);
  substitute<Substitution::back>(
      team, lower.rows(), [&](int i, int k) { return conjugated(lower(k, i)); }, x);
}

}  // namespace weft::detail::batched
