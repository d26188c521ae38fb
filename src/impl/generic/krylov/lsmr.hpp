// LSMR (Fong and Saunders, 2011) on A D, for a diagonal D. It is MINRES on the normal equations,
// through the bidiagonalisation of Golub and Kahan:
//
//   beta u = A D v - alpha u,  alpha v = D A' u - beta v,
//   hbar = h - turn hbar,  x += step D hbar,  h = v - keep h.
//
// u is stored times beta, which saves a pass. The scalars have the paper's names.
#pragma once

#include <cstdint>

#include <weft/impl/generic/krylov/launcher.hpp>
#include <weft/impl/generic/krylov/pass.hpp>

namespace weft::detail {

template <Value T>
struct LsmrScalars {
  using R = RealOf<T>;

  Progress<R> progress;
  bool has_begun = false;
  R alpha = 0, beta = 0, inverse_alpha = 0, inverse_beta = 0;
  R alpha_bar = 0, rho = 1, rho_bar = 1, c_bar = 1, s_bar = 0, zeta = 0;
  R zeta_bar = 0;  // the norm of D A' r, with a sign
  R beta_dot = 0, beta_ddot = 0, rho_dot = 1, tau_tilde = 0, theta_tilde = 0;
  R squared_residual = 0;
  R largest = 0;  // of the rho, which estimates the norm of A D
  R turn = 0, step = 0, keep = 0;

  WEFT_HOST_DEVICE static R length(R a, R b) { return modulus(Complex<R>(a, b)); }
  WEFT_HOST_DEVICE static R inverse(R a) { return a > 0 ? div(R{1}, a) : 0; }

  WEFT_HOST_DEVICE void take_beta(R square) {
    progress.require_finite(square);
    beta = root(square);
    inverse_beta = inverse(beta);
  }

  WEFT_HOST_DEVICE void take_alpha(R square) {
    progress.require_finite(square);
    alpha = root(square);
    inverse_alpha = inverse(alpha);
    if (has_begun) return rotate();
    has_begun = progress.require(alpha > 0);
    alpha_bar = alpha;
    zeta_bar = mul(alpha, beta);
    beta_ddot = beta;
  }

  WEFT_HOST_DEVICE void rotate() {
    const R old_rhos = mul(rho, rho_bar), old_zeta = zeta;
    rho = length(alpha_bar, beta);
    largest = max(largest, rho);
    const R c = div(alpha_bar, rho), s = div(beta, rho), theta = mul(s, alpha);
    alpha_bar = mul(c, alpha);

    const R theta_bar = mul(s_bar, rho), diagonal = mul(c_bar, rho);
    rho_bar = length(diagonal, theta);
    c_bar = div(diagonal, rho_bar);
    s_bar = div(theta, rho_bar);
    zeta = mul(c_bar, zeta_bar);
    zeta_bar = -mul(s_bar, zeta_bar);

    turn = div(mul(theta_bar, rho), old_rhos);
    step = mul(div(zeta, mul(rho, rho_bar)), progress.goal.unit);
    keep = div(theta, rho);
    progress.require(is_finite(turn) && is_finite(step) && is_finite(keep));

    // A third rotation gives the norm of r.
    const R rho_tilde = length(rho_dot, theta_bar);
    const R c_tilde = div(rho_dot, rho_tilde), s_tilde = div(theta_bar, rho_tilde);
    tau_tilde = div(sub(old_zeta, mul(theta_tilde, tau_tilde)), rho_tilde);
    theta_tilde = mul(s_tilde, rho_bar);
    rho_dot = mul(c_tilde, rho_bar);
    beta_dot = sub(mul(c_tilde, mul(c, beta_ddot)), mul(s_tilde, beta_dot));
    beta_ddot = -mul(s, beta_ddot);
    const R gap = sub(beta_dot, div(sub(zeta, mul(theta_tilde, tau_tilde)), rho_dot));
    squared_residual = add(mul(gap, gap), mul(beta_ddot, beta_ddot));
  }
};

/// The vectors of LSMR. u and q are as long as b, and the others as x.
template <class T>
struct LsmrVectors {
  T *u, *q;
  T *v, *z, *p, *h, *h_bar;
  const T* d;  // real
  Solution<T> x;
};

template <Value T, class Space>
class Lsmr {
 public:
  using R = RealOf<T>;
  using Scalars = LsmrScalars<T>;
  static constexpr MethodTraits traits{.name = "lsmr", .minimises_residual = true};
  /// Past this, the method would take rounding errors for singular values, and x would blow up.
  static constexpr R least_cosine = 8 * epsilon<R>;

  /// beta u = q - alpha u, where q = A z
  struct ExtendLeft {
    using Scalars = LsmrScalars<T>;
    using Sums = R;
    struct Row {
      T q, u;
    };
    T *u, *q;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const { return {q[i], u[i]}; }
    [[nodiscard]] WEFT_HOST_DEVICE Sums update(const Scalars& s, std::int64_t i, Row row) const {
      return squared_modulus(u[i] = sub(row.q, mul(mul(s.alpha, s.inverse_beta), row.u)));
    }
    WEFT_HOST_DEVICE void conclude(Scalars& s, Sums square) const { s.take_beta(square); }
  };

  /// alpha v = D p / beta - beta v, where p = A' beta u
  struct ExtendRight {
    using Scalars = LsmrScalars<T>;
    using Sums = R;
    struct Row {
      T p, v, d;
    };
    LsmrVectors<T> m;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const {
      return {m.p[i], m.v[i], m.d[i]};
    }
    [[nodiscard]] WEFT_HOST_DEVICE Sums update(const Scalars& s, std::int64_t i, Row row) const {
      const T scaled_p = mul(s.inverse_beta, mul(real_part(row.d), row.p));
      return squared_modulus(m.v[i] = sub(scaled_p, mul(s.beta, row.v)));
    }
    WEFT_HOST_DEVICE void conclude(Scalars& s, Sums square) const { s.take_alpha(square); }
  };

  /// Normalises v, updates hbar, x and h, and sets z = D v.
  struct Advance {
    using Scalars = LsmrScalars<T>;
    struct Row {
      T v, h, h_bar, x, d;
    };
    LsmrVectors<T> m;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const {
      return {m.v[i], m.h[i], m.h_bar[i], m.x.load(i), m.d[i]};
    }
    WEFT_HOST_DEVICE void update(const Scalars& s, std::int64_t i, Row row) const {
      const T v = m.v[i] = mul(s.inverse_alpha, row.v);
      const T h_bar = m.h_bar[i] = sub(row.h, mul(s.turn, row.h_bar));
      m.x.advance(i, row.x, mul(real_part(row.d), mul(s.step, h_bar)));
      m.h[i] = sub(v, mul(s.keep, row.h));
      m.z[i] = mul(real_part(row.d), v);
    }
  };

  /// Ends an iteration, and the cycle once r is orthogonal enough to the columns.
  struct Judge {
    R cosine;

    WEFT_HOST_DEVICE void operator()(Scalars& s) const {
      if (s.progress.stopped) return;
      const R least = max(cosine, mul(least_cosine, s.largest));
      if (modulus(s.zeta_bar) <= mul(least, root(s.squared_residual)))
        s.progress.stop(SolveStatus::converged);
      s.progress.end_iteration(s.squared_residual);
    }
  };

  using Run = Launcher<T, Space, Scalars>;

  /// A launcher's system multiplies by A, and `adjoint` by A'. A cycle starts with the residual in
  /// q.
  Lsmr(const LsmrVectors<T>& vectors, const AnyOperator<T, Space>& adjoint, R cosine)
      : m_(vectors), adjoint_(adjoint), cosine_(cosine) {}

  void begin_cycle(const Run& run) const {
    T* const zeroed[] = {m_.v, m_.h, m_.h_bar};
    for (T* vector : zeroed) run.zero(vector);
    on_rows(run).zero(m_.u);
    extend(run);
  }

  void step(const Run& run, std::int64_t /*iteration*/) const {
    run.system.A(run.view(m_.z), on_rows(run).view(m_.q));  // q = A z
    extend(run);
    run.once(Judge{cosine_});
  }

  void end_cycle(const Run& /*run*/, std::int64_t /*iterations*/) const {}

 private:
  /// The launcher of passes over vectors like b.
  [[nodiscard]] Run on_rows(const Run& run) const {
    const VectorView<T, Space> u(Unchecked{}, run.space, m_.u, run.system.b.size(), 1);
    return {run.op, run.space, {adjoint_, nullptr, u, u, nullptr}, run.control};
  }

  void extend(const Run& run) const {
    const Run rows = on_rows(run);
    rows.update(ExtendLeft{m_.u, m_.q});
    adjoint_(rows.view(m_.u), run.view(m_.p));  // p = A' u
    run.update(ExtendRight{m_});
    run.update(Advance{m_});
  }

  LsmrVectors<T> m_;
  const AnyOperator<T, Space>& adjoint_;
  R cosine_;
};

}  // namespace weft::detail
