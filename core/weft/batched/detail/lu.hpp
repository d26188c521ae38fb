// LU factorisation with partial pivoting, in Crout's order: each entry is one inner product, and is
// written once.
#pragma once

#include <weft/batched/detail/team.hpp>
#include <weft/batched/detail/triangular.hpp>

namespace weft::detail::batched {

/// Divides a column by its pivot. One that is zero or not finite leaves the column as it is.
template <class V>
WEFT_HOST_DEVICE Divisor<V> divisor_for(V pivot) {
  return Divisor<V>(select(is_positive_and_finite(magnitude(pivot)), pivot, constant<V>(1)));
}

/// P A = L U, in place. Step k exchanges the rows k and `pivots(k, 0)`. Returns the status.
template <class Team, class Matrix, class Pivots>
WEFT_HOST_DEVICE auto lu_factor(const Team& team, const Matrix& a, const Pivots& pivots) {
  using V = NumberOf<Matrix>;
  using Index = IndexFor<V>;
  const int n = a.rows();
  Index status(0);
  in_turn(0, n, [&](int k) {
    const auto eliminate = [&](int i, int j) {
      V rest = a(i, j);
      in_turn(0, k, [&](int m) { rest = sub(rest, mul(a(i, m), a(m, j))); });
      a(i, j) = rest;
    };
    team.for_each(k, n, [&](int i) { eliminate(i, k); });

    Index best(k);
    RealFor<V> most = magnitude(a(k, k));
    in_turn(k + 1, n, [&](int i) {
      const RealFor<V> size = magnitude(a(i, k));
      best = select(most < size, Index(i), best);
      most = larger(most, size);
    });
    status = first_failure(status, is_positive_and_finite(most), k);
    team.swap_rows(a, k, best);

    const Divisor<V> divide = divisor_for(a(k, k));
    team.for_each(k, n, [&](int i) {
      if (i == k) {
        pivots(k, 0) = best;
      } else {
        a(i, k) = divide(a(i, k));
        eliminate(k, i);
      }
    });
  });
  return status;
}

/// x = A^-1 x
template <class Team, class Factors, class Pivots, class Matrix>
WEFT_HOST_DEVICE void lu_solve(const Team& team, const Factors& lu, const Pivots& pivots,
                               const Matrix& x) {
  in_turn(0, lu.rows(), [&](int k) { team.swap_rows(x, k, pivots(k, 0)); });
  substitute<Substitution::unit_forward>(team, lu.rows(), lu, x);
  substitute<Substitution::back>(team, lu.rows(), lu, x);
}

/// The same for factors from the caller. It gives NaN if they failed, or a pivot is out of range.
template <class Team, class Factors, class Pivots, class Matrix>
WEFT_HOST_DEVICE void checked_lu_solve(const Team& team, const Factors& lu, const Pivots& pivots,
                                       const Matrix& x) {
  using Index = NumberOf<Pivots>;
  Index status(0);
  in_turn(0, lu.rows(), [&](int k) {
    const auto is_in_range = Index(k - 1) < pivots(k, 0) && pivots(k, 0) < Index(lu.rows());
    status = first_failure(status, is_in_range && is_positive_and_finite(magnitude(lu(k, k))), k);
  });
  lu_solve(
      team, lu, [&](int k, int j) { return select(status == Index(0), pivots(k, j), Index(k)); },
      x);
  spoil_if_failed(team, status, x);
}

/// Both steps. It may leave anything in `a` and `pivots`. Returns the status.
template <class Team, class Factors, class Pivots, class Matrix>
WEFT_HOST_DEVICE auto solve_system(const Team& team, const Factors& a, const Pivots& pivots,
                                   const Matrix& x) {
  const auto status = lu_factor(team, a, pivots);
  lu_solve(team, a, pivots, x);
  spoil_if_failed(team, status, x);
  return status;
}

}  // namespace weft::detail::batched
