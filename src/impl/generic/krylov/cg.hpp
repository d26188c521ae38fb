// Preconditioned conjugate gradients:
//
//   p = z + beta p,  q = A p,  alpha = rho / (p . q),
//   x += alpha p,  r -= alpha q,  z = M^-1 r,  beta = (r . z) / rho,  rho = r . z.
//
// The update of x is deferred to the next iteration's first pass, which reads p anyway.
#pragma once

#include <cstdint>

#include <weft/detail/small_array.hpp>
#include <weft/impl/generic/krylov/pass.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail {

template <Value T>
struct CgScalars {
  using R = RealOf<T>;
  using Coefficient = R;
  using Curvature = Dot<T, CgScalars>;
  static constexpr MethodTraits traits{
      .name = "cg",
      .symmetry = Symmetry::hermitian,
      .needs_definite = true,
      .has_fixed_passes = true,
      .breakdown = "A or the preconditioner isn't definite, as CG needs"};

  Progress<R> progress;
  R rho = 0;
  R curvature = 0;  // p . A p
  R alpha = 0;
  R beta = 0;
  R step = 0;    // alpha * unit, for the deferred update of x
  R length = 1;  // p . M p / rho
  // Inner bounds on the reciprocals of the extreme eigenvalues of M^-1 A. Their ratio estimates the
  // condition number.
  R shortest = highest<R>;
  R longest = 0;

  WEFT_HOST_DEVICE static R form(T u, T v) { return real_conj_mul(u, v); }

  /// A definite operator's quadratic form is never zero, and never changes sign.
  WEFT_HOST_DEVICE bool is_definite(R value, R last) {
    return progress.require_finite(value) &&
           progress.require(value != 0 && (last == 0 || (value < 0) == (last < 0)));
  }

  /// alpha = rho / (p . q)
  WEFT_HOST_DEVICE void update_alpha(T dot) {
    step = 0;
    if (!progress.require_finite(real_part(dot))) return;
    alpha = div(rho, real_part(dot));
    // With a singular A, x would blow up along p, or rounding would decide the curvature's sign.
    shortest = min(shortest, modulus(alpha));
    longest = max(longest, mul(length, modulus(alpha)));
    if (curvature != 0 && mul(epsilon<R>, longest) > shortest) progress.stop(SolveStatus::singular);
    if (!is_definite(real_part(dot), curvature)) return;
    curvature = real_part(dot);
    const R next = mul(alpha, progress.goal.unit);
    if (progress.require_finite(next)) step = next;
  }

  /// beta = (r . z) / rho, rho = r . z
  WEFT_HOST_DEVICE void update_beta(R r_dot_r, R r_dot_z) {
    const bool is_first = rho == 0;
    if (!is_first) progress.end_iteration(r_dot_r);
    if (!is_first && r_dot_z == 0) progress.stop(SolveStatus::stagnated);  // by underflow
    if (!is_definite(r_dot_z, rho)) return;
    beta = is_first ? 0 : div(r_dot_z, rho);
    rho = r_dot_z;
    length = add(R{1}, mul(beta, length));
  }
};

/// The scalars `S` also say what the inner product is.
template <Value T, class S = CgScalars<T>>
class Cg {
 public:
  using Scalars = S;
  static constexpr MethodTraits traits = S::traits;

  /// x += step p, p = z + beta p
  struct UpdateXAndP {
    using Scalars = S;
    struct Row {
      T x, p, z, factor;
    };
    Cg v;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const {
      return {v.x_.load(i), v.p_[i], v.z_[i], v.M_.load(i, v.z_)};
    }
    WEFT_HOST_DEVICE void update(const Scalars& s, std::int64_t i, Row row) const {
      v.x_.advance(i, row.x, mul(s.step, row.p));
      v.p_[i] = add(v.M_.apply(row.factor, row.z), mul(s.beta, row.p));
    }
  };

  /// r -= alpha q, before a general preconditioner.
  struct UpdateR {
    using Scalars = S;
    struct Row {
      T r, q;
    };
    Cg v;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const { return {v.r_[i], v.q_[i]}; }
    WEFT_HOST_DEVICE void update(const Scalars& s, std::int64_t i, Row row) const {
      v.r_[i] = sub(row.r, mul(s.alpha, row.q));
    }
  };

  /// r . r and r . z. If it `updates_r`, it first takes r -= alpha q.
  template <bool updates_r>
  struct Dots {
    using Scalars = S;
    using Sums = SmallArray<typename S::Coefficient, 2>;
    struct Row {
      T r, q_or_z, factor;
    };
    Cg v;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const {
      return {v.r_[i], (updates_r ? v.q_ : v.z_)[i], v.M_.load(i, v.r_)};
    }
    [[nodiscard]] WEFT_HOST_DEVICE Sums update(const Scalars& s, std::int64_t i, Row row) const {
      const T r = updates_r ? sub(row.r, mul(s.alpha, row.q_or_z)) : row.r;
      if (updates_r) v.r_[i] = r;
      const T z = v.M_.apply(row.factor, updates_r ? r : row.q_or_z);
      return {{squared_modulus(r), S::form(r, z)}};
    }
    WEFT_HOST_DEVICE void conclude(Scalars& s, Sums sums) const {
      s.update_beta(sums.at[0], sums.at[1]);
    }
  };

  using ResidualDots = Dots<false>;
  using UpdateResidual = Dots<true>;

  /// `ResidualDots` for a general M, with each row of r . r scaled by that row's norm in A.
  struct ScaledResidualDots {
    using Scalars = S;
    using Sums = SmallArray<typename S::Coefficient, 2>;
    struct Row {
      T r, z, norm;
    };
    Cg v;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const {
      return {v.r_[i], v.z_[i], v.M_.row_norms[i]};
    }
    [[nodiscard]] WEFT_HOST_DEVICE Sums update(const Scalars& /*s*/, std::int64_t /*i*/,
                                               Row row) const {
      return {{squared_modulus(div(row.r, real_part(row.norm))), S::form(row.r, row.z)}};
    }
    WEFT_HOST_DEVICE void conclude(Scalars& s, Sums sums) const {
      s.update_beta(sums.at[0], sums.at[1]);
    }
  };

  /// x += step p
  struct UpdateX {
    using Scalars = S;
    static constexpr bool is_last = true;
    struct Row {
      T x, p;
    };
    Cg v;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const {
      return {v.x_.load(i), v.p_[i]};
    }
    WEFT_HOST_DEVICE void update(const Scalars& s, std::int64_t i, Row row) const {
      v.x_.advance(i, row.x, mul(s.step, row.p));
    }
  };

  static WorkspaceShape workspace_shape(bool /*has_M*/, std::int64_t /*restart*/) { return {3}; }

  /// z is dead by the time that q is written, so they share their memory.
  Cg(FusedPrecond<T> M, Solution<T> x, Vectors<T> work, WorkspaceShape /*shape*/)
      : M_(M), x_(x), r_(work[0]), p_(work[1]), q_(work[2]), z_(M.is_general ? q_ : r_) {}

  template <class Run>
  void begin_cycle(Run& run) const {
    run.zero(p_);                                 // p = 0
    if (M_.is_general) run.precondition(r_, z_);  // z = M^-1 r
    run.update(ResidualDots{*this});              // rho = r . z
  }

  WEFT_DETAIL_CALLS_FUNCTOR
  template <class Run>
  WEFT_HOST_DEVICE void step(Run& run, std::int64_t /*iteration*/) const {
    search(run);
    if (Run::calls_preconditioners && M_.is_general) {
      run.update(UpdateR{*this});  // r -= alpha q
      run.precondition(r_, z_);    // z = M^-1 r,  and then rho = r . z
      M_.row_norms != nullptr ? run.update(ScaledResidualDots{*this})
                              : run.update(ResidualDots{*this});
    } else {
      run.update(UpdateResidual{*this});  // r -= alpha q,  rho = r . M^-1 r
    }
  }

  template <class Run>
  void end_cycle(Run& run, std::int64_t /*iterations*/) const {
    run.update(UpdateX{*this});  // x += alpha p, for the last iteration
  }

 protected:
  WEFT_DETAIL_CALLS_FUNCTOR
  template <class Run>
  WEFT_HOST_DEVICE void search(Run& run) const {
    run.update(UpdateXAndP{*this});                       // x += alpha p,  p = z + beta p
    run.multiply(p_, q_, typename S::Curvature{p_, q_});  // q = A p,  alpha = rho / (p . q)
  }

  FusedPrecond<T> M_;
  Solution<T> x_;
  T *r_, *p_, *q_, *z_;
};

}  // namespace weft::detail
