// BiCGStab (van der Vorst, 1992), preconditioned from the right. w is the shadow residual, which is
// the cycle's first r.
//
//   p = r + beta (p - omega v),  y = M^-1 p,  v = A y,  alpha = rho / (w . v),
//   r -= alpha v,  z = M^-1 r,  t = A z,  omega = (t . r) / (t . t),
//   x += alpha y + omega z,  r -= omega t,  beta = (w . r) / rho * alpha / omega,  rho = w . r.
#pragma once

#include <cstdint>

#include <weft/detail/small_array.hpp>
#include <weft/impl/generic/krylov/pass.hpp>

namespace weft::detail {

template <Value T>
struct BicgstabScalars {
  using R = RealOf<T>;

  Progress<R> progress;
  T rho = 0;
  T alpha = 0;
  T omega = 0;
  T beta = 0;

  /// alpha = rho / (w . v)
  WEFT_HOST_DEVICE void update_alpha(T w_dot_v) {
    if (!progress.require_finite(w_dot_v) || !progress.require(w_dot_v != T{})) return;
    alpha = div(rho, w_dot_v);
    progress.require_finite(mul(progress.goal.unit, alpha));
  }

  /// omega = (t . r) / (t . t), or 0 if the first half of the iteration has already converged.
  WEFT_HOST_DEVICE void update_omega(T t_dot_r, R t_dot_t, R r_dot_r) {
    if (!progress.require_finite(t_dot_r, t_dot_t)) return;
    const bool is_done = r_dot_r <= progress.goal.squared_tolerance;
    const R least = mul(mul(min_safe_scale<R>, min_safe_scale<R>), r_dot_r);
    if (!progress.require(is_done || progress.iterations > 0 || t_dot_t > least)) return;
    omega = is_done || t_dot_t == 0 ? T{} : div(t_dot_r, T(t_dot_t));
    progress.require_finite(mul(progress.goal.unit, omega));
  }

  /// beta = (w . r) / rho * alpha / omega, rho = w . r. A rho that is lost in rounding is a
  /// breakdown. It ends this cycle, and the next takes a new w.
  WEFT_HOST_DEVICE void update_beta(T w_dot_r, R r_dot_r) {
    progress.end_iteration(r_dot_r);
    const R noise = mul(mul(epsilon<R>, progress.goal.norm), root(r_dot_r));
    if (!progress.require(omega != T{} && modulus(w_dot_r) > noise)) return;
    beta = mul(div(w_dot_r, rho), div(alpha, omega));
    rho = w_dot_r;
  }
};

template <Value T>
class Bicgstab {
 public:
  using Scalars = BicgstabScalars<T>;
  static constexpr MethodTraits traits{.name = "bicgstab", .has_fixed_passes = true};

  /// w = r, p = v = 0, rho = r . r
  struct Initialise {
    using Scalars = BicgstabScalars<T>;
    using Sums = RealOf<T>;
    Bicgstab v;

    [[nodiscard]] WEFT_HOST_DEVICE T load(std::int64_t i) const { return v.r_[i]; }
    [[nodiscard]] WEFT_HOST_DEVICE Sums update(const Scalars& /*s*/, std::int64_t i, T r) const {
      v.w_[i] = r;
      v.p_[i] = v.v_[i] = T{};
      return squared_modulus(r);
    }
    WEFT_HOST_DEVICE void conclude(Scalars& s, Sums r_dot_r) const { s.rho = r_dot_r; }
  };

  /// p = r + beta (p - omega v)
  struct UpdateP {
    using Scalars = BicgstabScalars<T>;
    struct Row {
      T r, p, v, factor;
    };
    Bicgstab v;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const {
      return {v.r_[i], v.p_[i], v.v_[i], v.M_.load(i, v.r_)};
    }
    WEFT_HOST_DEVICE void update(const Scalars& s, std::int64_t i, Row row) const {
      const T p = add(row.r, mul(s.beta, sub(row.p, mul(s.omega, row.v))));
      v.p_[i] = p;
      if (v.M_.diagonal != nullptr) v.y_[i] = mul(row.factor, p);
    }
  };

  /// r -= alpha v
  struct UpdateR {
    using Scalars = BicgstabScalars<T>;
    struct Row {
      T r, v, factor;
    };
    Bicgstab v;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const {
      return {v.r_[i], v.v_[i], v.M_.load(i, v.r_)};
    }
    WEFT_HOST_DEVICE void update(const Scalars& s, std::int64_t i, Row row) const {
      const T r = sub(row.r, mul(s.alpha, row.v));
      v.r_[i] = r;
      if (v.M_.diagonal != nullptr) v.z_[i] = mul(row.factor, r);
    }
  };

  /// t . r, t . t and r . r
  struct OmegaDots {
    using Scalars = BicgstabScalars<T>;
    using Sums = SmallArray<T, 3>;
    struct Row {
      T t, r;
    };
    Bicgstab v;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const { return {v.t_[i], v.r_[i]}; }
    [[nodiscard]] WEFT_HOST_DEVICE Sums update(const Scalars& /*s*/, std::int64_t /*i*/,
                                               Row row) const {
      return {{conj_mul(row.t, row.r), squared_modulus(row.t), squared_modulus(row.r)}};
    }
    WEFT_HOST_DEVICE void conclude(Scalars& s, Sums sums) const {
      s.update_omega(sums.at[0], real_part(sums.at[1]), real_part(sums.at[2]));
    }
  };

  /// x += alpha y + omega z, r -= omega t, and then w . r and r . r
  struct UpdateXAndR {
    using Scalars = BicgstabScalars<T>;
    using Sums = SmallArray<T, 2>;
    struct Row {
      T x, y, z, r, t, w;
    };
    Bicgstab v;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const {
      return {v.x_.load(i), v.y_[i], v.z_[i], v.r_[i], v.t_[i], v.w_[i]};
    }
    [[nodiscard]] WEFT_HOST_DEVICE Sums update(const Scalars& s, std::int64_t i, Row row) const {
      const T step = add(mul(s.alpha, row.y), mul(s.omega, row.z));
      v.x_.advance(i, row.x, mul(s.progress.goal.unit, step));
      const T r = sub(row.r, mul(s.omega, row.t));
      v.r_[i] = r;
      return {{conj_mul(row.w, r), squared_modulus(r)}};
    }
    WEFT_HOST_DEVICE void conclude(Scalars& s, Sums sums) const {
      s.update_beta(sums.at[0], real_part(sums.at[1]));
    }
  };

  static WorkspaceShape workspace_shape(bool has_M, std::int64_t /*restart*/) {
    return {has_M ? 7 : 5};
  }

  Bicgstab(FusedPrecond<T> M, Solution<T> x, Vectors<T> work, WorkspaceShape shape)
      : M_(M),
        x_(x),
        r_(work[0]),
        p_(work[1]),
        v_(work[2]),
        t_(work[3]),
        w_(work[4]),
        y_(shape.vectors > 5 ? work[5] : p_),
        z_(shape.vectors > 5 ? work[6] : r_) {}

  template <class Run>
  void begin_cycle(Run& run) const {
    run.update(Initialise{*this});  // w = r,  p = v = 0,  rho = r . r
  }

  WEFT_DETAIL_CALLS_FUNCTOR
  template <class Run>
  WEFT_HOST_DEVICE void step(Run& run, std::int64_t /*iteration*/) const {
    run.update(UpdateP{*this});                     // p = r + beta (p - omega v)
    if (M_.is_general) run.precondition(p_, y_);    // y = M^-1 p
    run.multiply(y_, v_, Dot<T, Scalars>{w_, v_});  // v = A y,  alpha = rho / (w . v)
    run.update(UpdateR{*this});                     // r -= alpha v
    if (M_.is_general) run.precondition(r_, z_);    // z = M^-1 r
    run.multiply(z_, t_, OmegaDots{*this});         // t = A z,  omega = (t . r) / (t . t)
    run.update(UpdateXAndR{*this});                 // x += alpha y + omega z,  r -= omega t
  }

  template <class Run>
  void end_cycle(Run& /*run*/, std::int64_t /*iterations*/) const {}

 private:
  FusedPrecond<T> M_;
  Solution<T> x_;
  T *r_, *p_, *v_, *t_, *w_, *y_, *z_;
};

}  // namespace weft::detail
