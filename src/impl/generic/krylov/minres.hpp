// Preconditioned MINRES (Paige and Saunders, 1975). Lanczos's recurrence extends a basis v that is
// orthonormal under M^-1, and Givens rotations keep its tridiagonal matrix triangular:
//
//   q = A z,  delta = z . q,  t = q - delta v - gamma v_old,  gamma = sqrt(t . M^-1 t),
//   w = (z - near w - far w_old) / pivot,  x += c eta w,  r = s^2 r - c eta / pivot t,
//   v = t / gamma,  z = M^-1 v.
//
// The method itself needs no r. It is kept so that the estimate is in the 2-norm, as for the
// others.
#pragma once

#include <cstdint>

#include <weft/impl/generic/krylov/pass.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail {

template <Value T>
struct MinresScalars {
  using R = RealOf<T>;

  Progress<R> progress;
  R sign = 0;  // of M, which may be negative definite; 0 until it is known
  R delta = 0;
  R gamma = 0;
  R eta = 0;  // the residual's norm under M^-1, with a sign
  R cosine = 1, old_cosine = 1;
  R sine = 0, old_sine = 0;
  R largest = 0;  // the largest pivot, which estimates the norm of M^-1 A
  // The coefficients of the next `Advance`.
  R near = 0, far = 0, inverse_pivot = 0, step = 0, keep = 1, turn = 0, inverse_gamma = 0;

  WEFT_HOST_DEVICE void update_alpha(T z_dot_q) {
    delta = real_part(z_dot_q);
    progress.require_finite(delta);
  }

  /// Takes t . M^-1 t, and completes a column of the triangular factor.
  WEFT_HOST_DEVICE void rotate(R form) {
    if (!progress.require_finite(form)) return;
    const bool is_first = sign == 0;
    if (is_first) sign = form < 0 ? -1 : 1;
    if (!progress.require(is_first ? form != 0 : mul(sign, form) >= 0)) return;
    const R next = root(mul(sign, form));
    inverse_gamma = next > 0 ? div(R{1}, next) : 0;
    if (is_first) {
      eta = next;
      return;
    }
    const R diagonal = sub(mul(cosine, delta), mul(mul(old_cosine, sine), gamma));
    const R pivot = modulus(Complex<R>(diagonal, next));
    if (!progress.require(largest > 0 || pivot > min_safe_scale<R>)) return;
    largest = max(largest, pivot);
    // Beyond this, x would blow up along a null vector.
    if (!(pivot > mul(mul(R{16}, epsilon<R>), largest)))
      return progress.stop(SolveStatus::singular);

    near = add(mul(sine, delta), mul(mul(old_cosine, cosine), gamma));
    far = mul(old_sine, gamma);
    inverse_pivot = div(R{1}, pivot);
    old_cosine = cosine;
    old_sine = sine;
    cosine = div(diagonal, pivot);
    sine = div(next, pivot);
    step = mul(mul(cosine, eta), progress.goal.unit);
    keep = mul(sine, sine);
    turn = div(mul(cosine, eta), pivot);
    eta = -mul(sine, eta);
    gamma = next;
    progress.require_finite(step);
  }
};

template <Value T>
class Minres {
 public:
  using R = RealOf<T>;
  using Scalars = MinresScalars<T>;
  static constexpr MethodTraits traits{
      .name = "minres",
      .symmetry = Symmetry::hermitian,
      .minimises_residual = true,
      .breakdown = "the preconditioner isn't definite, as MINRES needs"};

  /// t = q - delta v - gamma v_old, in the place of v_old. With a diagonal M, also t . M^-1 t.
  struct Orthogonalise {
    using Scalars = MinresScalars<T>;
    using Sums = R;
    struct Row {
      T q, v, v_old, factor;
    };
    Minres m;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const {
      return {m.q_[i], m.v_[i], m.t_[i], m.M_.load(i, m.q_)};
    }
    [[nodiscard]] WEFT_HOST_DEVICE Sums update(const Scalars& s, std::int64_t i, Row row) const {
      const T t = m.t_[i] = sub(sub(row.q, mul(s.delta, row.v)), mul(s.gamma, row.v_old));
      return real_conj_mul(t, m.M_.apply(row.factor, t));
    }
    WEFT_HOST_DEVICE void conclude(Scalars& s, Sums form) const {
      if (!m.M_.is_general) s.rotate(form);
    }
  };

  /// t . M^-1 t, where a general M has left its part in q.
  struct Form {
    using Scalars = MinresScalars<T>;
    using Sums = R;
    Minres m;

    [[nodiscard]] WEFT_HOST_DEVICE R load(std::int64_t i) const {
      return real_conj_mul(m.t_[i], m.M_.apply(m.M_.load(i, m.t_), m.preconditioned()[i]));
    }
    [[nodiscard]] WEFT_HOST_DEVICE Sums update(const Scalars& /*s*/, std::int64_t /*i*/,
                                               R term) const {
      return term;
    }
    WEFT_HOST_DEVICE void conclude(Scalars& s, Sums form) const { s.rotate(form); }
  };

  /// The updates of w, x, r, v and z, and then r . r. The first of a cycle changes only v and z.
  struct Advance {
    using Scalars = MinresScalars<T>;
    using Sums = R;
    struct Row {
      T z, w, w_old, x, r, t, v, applied;
    };
    Minres m;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const {
      return {m.z_[i], m.w_[i], m.w_old_[i], m.x_.load(i),
              m.r_[i], m.t_[i], m.v_[i],     m.M_.load(i, m.preconditioned())};
    }
    [[nodiscard]] WEFT_HOST_DEVICE Sums update(const Scalars& s, std::int64_t i, Row row) const {
      const T w = mul(s.inverse_pivot, sub(sub(row.z, mul(s.near, row.w)), mul(s.far, row.w_old)));
      m.w_old_[i] = row.w;
      m.w_[i] = w;
      m.x_.advance(i, row.x, mul(s.step, w));
      m.t_[i] = row.v;
      m.v_[i] = mul(s.inverse_gamma, row.t);
      m.z_[i] = mul(mul(s.sign, s.inverse_gamma),
                    m.M_.diagonal != nullptr ? mul(row.applied, row.t) : row.applied);
      const T r = m.r_[i] = sub(mul(s.keep, row.r), mul(s.turn, row.t));
      return squared_modulus(m.M_.row_norms != nullptr ? div(r, real_part(m.M_.row_norms[i])) : r);
    }
    WEFT_HOST_DEVICE void conclude(Scalars& s, Sums r_dot_r) const {
      if (s.largest > 0) s.progress.end_iteration(r_dot_r);
    }
  };

  static WorkspaceShape workspace_shape(bool /*has_M*/, std::int64_t /*restart*/) { return {7}; }

  Minres(FusedPrecond<T> M, Solution<T> x, Vectors<T> work, WorkspaceShape /*shape*/)
      : M_(M),
        x_(x),
        r_(work[0]),
        z_(work[1]),
        q_(work[2]),
        v_(work[3]),
        t_(work[4]),
        w_(work[5]),
        w_old_(work[6]) {}

  template <class Run>
  void begin_cycle(Run& run) const {
    for (T* vector : {z_, v_, w_, w_old_}) run.zero(vector);
    run.copy(r_, t_);                             // t = r
    if (M_.is_general) run.precondition(t_, q_);  // q = M^-1 t
    run.update(Form{*this});                      // eta = sqrt(t . M^-1 t)
    run.update(Advance{*this});                   // v = t / eta,  z = M^-1 v
  }

  template <class Run>
  void step(Run& run, std::int64_t /*iteration*/) const {
    run.multiply(z_, q_, Dot<T, Scalars>{z_, q_});  // q = A z,  delta = z . q
    run.update(Orthogonalise{*this});               // t = q - delta v - gamma v_old
    if (M_.is_general) {
      run.precondition(t_, q_);  // q = M^-1 t
      run.update(Form{*this});   // gamma = sqrt(t . q)
    }
    run.update(Advance{*this});  // x += c eta w,  v = t / gamma,  z = M^-1 v
  }

  template <class Run>
  void end_cycle(Run& /*run*/, std::int64_t /*iterations*/) const {}

 private:
  /// M^-1 t, apart from a diagonal M's factors.
  [[nodiscard]] WEFT_HOST_DEVICE const T* preconditioned() const { return M_.is_general ? q_ : t_; }

  FusedPrecond<T> M_;
  Solution<T> x_;
  T *r_, *z_, *q_, *v_, *t_, *w_, *w_old_;
};

}  // namespace weft::detail
