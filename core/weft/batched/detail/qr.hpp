// Householder's QR factorisation of a matrix with no more columns than rows. Step k reflects by
// I - tau v v', where v is 1 in row k, and the rest of it is stored below the diagonal.
#pragma once

#include <weft/batched/detail/team.hpp>
#include <weft/batched/detail/triangular.hpp>
#include <weft/detail/minmax.hpp>

namespace weft::detail::batched {

/// A power of two that keeps the squares of numbers up to `most` from overflow and underflow.
template <class R>
WEFT_HOST_DEVICE R safe_scale(R most) {
  using Range = SquareRange<PrecisionOf<R>>;
  const R high = constant<R>(Range::single ? 0x1p40 : 0x1p400);
  const R low = constant<R>(Range::single ? 0x1p-36 : 0x1p-400);
  return select(high < most, R(Range::down), select(most < low, R(Range::up), constant<R>(1)));
}

/// The sum of `term(i)` over a range, in four interleaved parts. That is more accurate than one
/// running sum, and waits less for the adder.
template <class V, class Term>
WEFT_HOST_DEVICE V sum_of(int begin, int end, const Term& term) {
  V parts[4];
  in_turn(0, 4, [&](int p) { parts[p] = constant<V>(0); });
  const int rounds = (end - begin) / 4;
  in_turn(0, rounds, [&](int round) {
    in_turn(0, 4, [&](int p) { parts[p] = add(parts[p], term(begin + 4 * round + p)); });
  });
  in_turn(begin + 4 * rounds, end, [&](int i) { parts[0] = add(parts[0], term(i)); });
  return add(add(parts[0], parts[1]), add(parts[2], parts[3]));
}

/// Applies reflection k to the columns of x from `first` on.
template <class Team, class Factors, class Taus, class Matrix>
WEFT_HOST_DEVICE void reflect(const Team& team, const Factors& a, const Taus& taus, int k,
                              const Matrix& x, int first) {
  team.for_each(first, x.cols(), [&](int j) {
    using V = NumberOf<Matrix>;
    const V below = sum_of<V>(k + 1, a.rows(), [&](int i) { return conj_mul(a(i, k), x(i, j)); });
    const V along = mul(taus(k, 0), add(x(k, j), below));
    x(k, j) = sub(x(k, j), along);
    in_turn(k + 1, a.rows(), [&](int i) { x(i, j) = sub(x(i, j), mul(a(i, k), along)); });
  });
}

template <class Team, class Matrix, class Taus>
WEFT_HOST_DEVICE void qr_factor(const Team& team, const Matrix& a, const Taus& taus) {
  using V = NumberOf<Matrix>;
  using R = RealFor<V>;
  const R zero = constant<R>(0);
  in_turn(0, a.cols(), [&](int k) {
    R most = zero;
    in_turn(k, a.rows(), [&](int i) { most = larger(most, magnitude(a(i, k))); });
    const R scale = safe_scale(most);
    const R norm =
        root(sum_of<R>(k, a.rows(), [&](int i) { return squared_modulus(mul(scale, a(i, k))); }));
    const Polar<V> head = polar(mul(scale, a(k, k)));
    const R length = select(most == zero, constant<R>(1), add(head.length, norm));
    const V to_unit = div(conjugated(head.phase), length);
    team.for_each(k, a.rows(), [&](int i) {
      if (i == k) {
        taus(k, 0) = select(most == zero, zero, div(length, norm));
        a(k, k) = mul(-div(norm, scale), head.phase);
      } else {
        a(i, k) = mul(mul(scale, a(i, k)), to_unit);
      }
    });
    reflect(team, a, taus, k, a, k + 1);
  });
}

/// A = Q R, where Q takes A's place, and R's diagonal is real and at least 0.
template <class Team, class Matrix, class Taus, class Upper>
WEFT_HOST_DEVICE void qr(const Team& team, const Matrix& a, const Taus& taus, const Upper& r) {
  using V = NumberOf<Matrix>;
  qr_factor(team, a, taus);
  team.for_each(0, a.cols(), [&](int i) {
    const Polar<V> head = polar(a(i, i));
    in_turn(0, a.cols(), [&](int j) {
      r(i, j) = j < i ? constant<V>(0) : j == i ? V(head.length) : conj_mul(head.phase, a(i, j));
    });
  });
  in_turn(0, a.cols(), [&](int step) {
    const int k = a.cols() - 1 - step;
    reflect(team, a, taus, k, a, k + 1);
    const V phase = polar(a(k, k)).phase, weight = mul(-taus(k, 0), phase);
    team.for_each(0, a.rows(), [&](int i) {
      a(i, k) = i < k ? constant<V>(0) : i == k ? add(phase, weight) : mul(weight, a(i, k));
    });
  });
}

/// Overwrites the first rows of b with the x that minimises |A x - b|. Returns the status, which
/// names the first column that depends on those before it to working precision.
template <class Team, class Matrix, class Taus, class Sides>
WEFT_HOST_DEVICE auto least_squares(const Team& team, const Matrix& a, const Taus& taus,
                                    const Sides& b) {
  using V = NumberOf<Matrix>;
  using R = RealFor<V>;
  qr_factor(team, a, taus);
  const R noise = mul(constant<R>(epsilon<PrecisionOf<V>>), root(constant<R>(16 + a.rows() / 4.0)));
  IndexFor<V> status(0);
  in_turn(0, a.cols(), [&](int k) {
    reflect(team, a, taus, k, b, 0);
    // A condition estimate, which no scaling of the columns changes. It solves R' z = s, where s(k)
    // has the size of column k, and the phase that makes z(k) largest. z lies below the diagonal.
    R size = magnitude(a(k, k));
    V earlier = constant<V>(0);
    in_turn(0, k, [&](int i) {
      size = larger(size, magnitude(a(i, k)));
      earlier = add(earlier, conj_mul(a(i, k), a(i + 1, i)));
    });
    const Polar<V> sum = polar(earlier), pivot = polar(a(k, k));
    const R growth = div(add(size, sum.length), pivot.length);
    status = first_failure(status, mul(noise, growth) < constant<R>(1), k);
    team.for_each(k + 1, min(k + 2, a.cols()),
                  [&](int i) { a(i, k) = mul(-growth, mul(sum.phase, pivot.phase)); });
  });
  substitute<Substitution::back>(team, a.cols(), a, b);
  spoil_if_failed(team, status, b);
  return status;
}

}  // namespace weft::detail::batched
