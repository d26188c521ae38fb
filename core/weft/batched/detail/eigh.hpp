// The eigenpairs of a Hermitian matrix by Jacobi's method. A sweep is a round-robin tournament of
// the rows, so the rotations of one round are independent. A system that has converged gets only
// rotations by zero, and so doesn't depend on how long the others in its pack take.
#pragma once

#include <weft/batched/detail/team.hpp>

namespace weft::detail::batched {

/// Turns a pair (x, y) into (c x - conj(s) y, s x + c y). Keeping 1 - c for c rounds less.
template <class V>
struct Rotation {
  V sine;
  RealFor<V> versine;

  WEFT_HOST_DEVICE void operator()(V& x, V& y) const {
    const V turned = sub(x, add(conj_mul(sine, y), mul(versine, x)));
    y = add(y, sub(mul(sine, x), mul(versine, y)));
    x = turned;
  }
  [[nodiscard]] WEFT_HOST_DEVICE Rotation conjugate() const { return {conjugated(sine), versine}; }
};

/// The pairs of one round. With an odd n, the first pair's second member is n, and sits out.
struct Round {
  int n;
  int number;

  WEFT_HOST_DEVICE static constexpr int count(int n) { return n - 1 + n % 2; }
  [[nodiscard]] WEFT_HOST_DEVICE int pairs() const { return (n + 1) / 2; }
  [[nodiscard]] WEFT_HOST_DEVICE int first(int pair) const { return wrapped(number + pair); }
  [[nodiscard]] WEFT_HOST_DEVICE int second(int pair) const {
    return pair == 0 ? count(n) : wrapped(number + count(n) - pair);
  }

 private:
  [[nodiscard]] WEFT_HOST_DEVICE int wrapped(int i) const {
    return i < count(n) ? i : i - count(n);
  }
};

/// `a` is the lower triangle of A, and `turns` has two rows for each pair.
template <class Team, class Matrix, class Turns>
class JacobiSweeps {
  using V = NumberOf<Matrix>;
  using R = RealFor<V>;

 public:
  WEFT_HOST_DEVICE JacobiSweeps(const Team& team, const Matrix& a, const Turns& turns, R most)
      : team_(team), a_(a), turns_(turns), floor_(larger(mul(eps(), mul(eps(), most)), noise())) {}

  /// Whether the entry (i, j) still needs a rotation. Testing it against its own diagonal entries
  /// keeps the small eigenvalues of a graded definite matrix accurate.
  [[nodiscard]] WEFT_HOST_DEVICE auto matters(int i, int j) const {
    const R mean = mul(root(modulus(real_part(a_(i, i)))), root(modulus(real_part(a_(j, j)))));
    return larger(floor_, mul(eps(), mean)) < magnitude(get(i, j));
  }

  /// Runs a round, and applies its rotations to the rows of `vectors` too.
  template <class Vectors>
  WEFT_HOST_DEVICE void run(Round round, const Vectors& vectors) const {
    const int pairs = round.pairs();
    team_.for_each(0, pairs, [&](int k) { annihilate(k, round.first(k), round.second(k)); });
    team_.for_each(0, pairs, [&](int k) {
      // Each two pairs meet in one block of 2 x 2, and each pair takes half of its blocks.
      in_turn(1, (pairs + (2 * k < pairs ? 2 : 1)) / 2, [&](int ahead) {
        turn_block(round, k, k + ahead < pairs ? k + ahead : k + ahead - pairs);
      });
    });
    team_.for_each(0, vectors.cols(), [&](int j) {
      in_turn(round.n % 2, pairs,
              [&](int k) { rotation(k)(vectors(round.first(k), j), vectors(round.second(k), j)); });
    });
  }

 private:
  /// A few of the smallest subnormal numbers, which no rotation can shrink.
  WEFT_HOST_DEVICE static R noise() {
    return constant<R>(sizeof(PrecisionOf<V>) == 4 ? 0x1p-146 : 0x1p-1071);
  }
  WEFT_HOST_DEVICE static R eps() { return R(epsilon<PrecisionOf<V>>); }

  [[nodiscard]] WEFT_HOST_DEVICE V get(int i, int j) const {
    if (i == a_.rows() || j == a_.rows()) return constant<V>(0);
    return i > j ? a_(i, j) : conjugated(a_(j, i));
  }
  WEFT_HOST_DEVICE void set(int i, int j, V value) const {
    if (i == a_.rows() || j == a_.rows()) return;
    (i > j ? a_(i, j) : a_(j, i)) = i > j ? value : conjugated(value);
  }
  [[nodiscard]] WEFT_HOST_DEVICE Rotation<V> rotation(int k) const {
    return {turns_(2 * k, 0), real_part(turns_(2 * k + 1, 0))};
  }

  /// Finds the rotation that zeroes the entry (p, q), and applies it to the pair's own block.
  WEFT_HOST_DEVICE void annihilate(int k, int p, int q) const {
    turns_(2 * k, 0) = turns_(2 * k + 1, 0) = constant<V>(0);
    if (q == a_.rows()) return;
    const auto turns = matters(p, q);
    const R one = constant<R>(1), half = constant<R>(0.5);
    const R upper = real_part(a_(p, p)), lower = real_part(a_(q, q));
    const Polar<V> off = polar(get(p, q));
    const Polar<R> theta = polar(div(sub(mul(half, lower), mul(half, upper)), off.length));
    const R secant = root(add(one, mul(theta.length, theta.length)));
    const R tangent = select(turns, div(theta.phase, add(theta.length, secant)), constant<R>(0));
    const R cosine = div(one, root(add(one, mul(tangent, tangent)))), sine = mul(tangent, cosine);
    turns_(2 * k, 0) = mul(sine, off.phase);
    turns_(2 * k + 1, 0) = V(div(mul(sine, sine), add(one, cosine)));
    a_(p, p) = V(sub(upper, mul(tangent, off.length)));
    a_(q, q) = V(add(lower, mul(tangent, off.length)));
    set(p, q, select(turns, constant<V>(0), get(p, q)));
  }

  /// Rotates the block in the rows of pair k and the columns of pair l, from both sides.
  WEFT_HOST_DEVICE void turn_block(Round round, int k, int l) const {
    const int p = round.first(k), q = round.second(k), r = round.first(l), s = round.second(l);
    V pr = get(p, r), ps = get(p, s), qr = get(q, r), qs = get(q, s);
    const Rotation<V> left = rotation(k).conjugate(), right = rotation(l);
    right(pr, ps);
    right(qr, qs);
    left(pr, qr);
    left(ps, qs);
    set(p, r, pr);
    set(p, s, ps);
    set(q, r, qr);
    set(q, s, qs);
  }

  const Team& team_;
  const Matrix& a_;
  const Turns& turns_;
  R floor_;  // below which no entry matters
};

/// Puts the values in ascending order by selection, and the rows of `vectors` with them.
template <class Team, class Values, class Vectors>
WEFT_HOST_DEVICE void sort_eigenpairs(const Team& team, const Values& values,
                                      const Vectors& vectors) {
  using R = NumberOf<Values>;
  in_turn(0, values.rows(), [&](int k) {
    IndexFor<R> best(k);
    R least = values(k, 0);
    in_turn(k + 1, values.rows(), [&](int i) {
      best = select(values(i, 0) < least, IndexFor<R>(i), best);
      least = select(values(i, 0) < least, values(i, 0), least);
    });
    team.swap_rows(values, k, best);
    team.swap_rows(vectors, k, best);
  });
}

/// Reads and overwrites the lower triangle of `a`. The *rows* of `vectors` become the eigenvectors,
/// unless it has no columns. `turns` is work space of n + 1 rows. Returns the status, which is 1 if
/// an entry or an eigenvalue isn't finite, or a diagonal entry isn't real.
template <class Team, class Matrix, class Turns, class Values, class Vectors>
WEFT_HOST_DEVICE auto eigh(const Team& team, const Matrix& a, const Turns& turns,
                           const Values& values, const Vectors& vectors) {
  using V = NumberOf<Matrix>;
  using R = RealFor<V>;
  constexpr int most_sweeps = 64;  // convergence is quadratic, and takes about 10
  const int n = a.rows();
  const auto largest_entry = [&] {
    R most = constant<R>(0);
    in_turn(0, n, [&](int i) {
      most = larger(most, magnitude(real_part(a(i, i))));
      in_turn(0, i, [&](int j) { most = larger(most, magnitude(a(i, j))); });
    });
    return most;
  };
  const R infinite(infinity<PrecisionOf<V>>), most = largest_entry();
  const JacobiSweeps<Team, Matrix, Turns> sweeps(team, a, turns, most);
  set_identity(team, vectors);
  IndexFor<V> status(0);
  if constexpr (HasParts<V>)
    in_turn(0, n, [&](int i) { status = first_failure(status, !is_not_real(a(i, i), most), 0); });

  auto goes_on = infinite < most;
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    goes_on = infinite < most;  // false
    in_turn(1, n, [&](int i) {
      in_turn(0, i, [&](int j) {
        if (any(!goes_on)) goes_on = goes_on || sweeps.matters(i, j);
      });
    });
    if (!team.in_any_system(goes_on)) break;
    in_turn(0, Round::count(n), [&](int number) { sweeps.run({n, number}, vectors); });
  }
  status = first_failure(status, !goes_on && larger(most, largest_entry()) < infinite, 0);

  // A rotation by zero may change the sign of a zero, which adding one undoes.
  tabulate(team, values, [&](int i, int) { return add(real_part(a(i, i)), constant<R>(0)); });
  tabulate(team, vectors, [&](int i, int j) { return add(vectors(i, j), constant<V>(0)); });
  sort_eigenpairs(team, values, vectors);
  spoil_if_failed(team, status, values);
  spoil_if_failed(team, status, vectors);
  return status;
}

}  // namespace weft::detail::batched
