// COCG (van der Vorst and Melissen, 1990), for complex symmetric A and M. It is CG with the form
// sum u v, which conjugates neither factor, and so may vanish for any vector.
#pragma once

#include <cstdint>

#include <weft/impl/generic/krylov/cg.hpp>

namespace weft::detail {

template <Value T>
struct CocgScalars {
  using R = RealOf<T>;
  using Coefficient = T;
  static constexpr MethodTraits traits{
      .name = "cocg",
      .symmetry = Symmetry::complex_symmetric,
      .breakdown =
          "the squares of the residual's elements sum to zero, which COCG can't go on from"};

  /// p . q, under the form.
  struct Curvature : Dot<T, CocgScalars> {
    WEFT_HOST_DEVICE Curvature(const T* p, const T* q) : Dot<T, CocgScalars>{p, q} {}
    [[nodiscard]] WEFT_HOST_DEVICE T load(std::int64_t i) const {
      return form(this->w[i], this->y[i]);
    }
  };

  Progress<R> progress;
  T rho = 0;
  T alpha = 0;
  T beta = 0;
  T step = 0;     // alpha * unit, for the deferred update of x
  R largest = 0;  // of 1 / |alpha|, which estimates the norm of M^-1 A

  WEFT_HOST_DEVICE static T form(T u, T v) { return mul(u, v); }

  /// alpha = rho / (p . q)
  WEFT_HOST_DEVICE void update_alpha(T dot) {
    step = 0;
    if (!progress.require_finite(dot)) return;
    // With a singular A, x would blow up along p.
    largest = max(largest, div(modulus(dot), modulus(rho)));
    if (modulus(dot) < mul(mul(mul(R{1024}, epsilon<R>), largest), modulus(rho)))
      progress.stop(SolveStatus::singular);
    if (!progress.require(dot != T{})) return;
    alpha = div(rho, dot);
    const T next = mul(progress.goal.unit, alpha);
    if (progress.require_finite(next)) step = next;
  }

  /// beta = (r . z) / rho, rho = r . z
  WEFT_HOST_DEVICE void update_beta(T squared_residual, T r_dot_z) {
    const bool is_first = rho == T{};
    if (!is_first) progress.end_iteration(real_part(squared_residual));
    if (!progress.require_finite(r_dot_z) || !progress.require(r_dot_z != T{})) return;
    beta = is_first ? T{} : div(r_dot_z, rho);
    rho = r_dot_z;
  }
};

template <Value T>
using Cocg = Cg<T, CocgScalars<T>>;

}  // namespace weft::detail
