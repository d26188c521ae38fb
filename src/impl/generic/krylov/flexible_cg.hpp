// Flexible CG (Notay, 2000), for an M that varies. Polak and Ribière's
//
//   beta = z . (r - r_old) / rho = -alpha (z . q) / rho
//
// keeps each direction conjugate to the last, whatever z is. All else is CG's.
#pragma once

#include <cstdint>

#include <weft/impl/generic/krylov/cg.hpp>

namespace weft::detail {

template <Value T>
class FlexibleCg : public Cg<T> {
  using Base = Cg<T>;
  using R = RealOf<T>;

 public:
  static constexpr MethodTraits traits{.name = "fcg",
                                       .symmetry = Symmetry::hermitian,
                                       .needs_definite = true,
                                       .is_flexible = true,
                                       .breakdown = Base::traits.breakdown};

  /// r . r, r . z and z . q
  struct FlexibleDots {
    using Scalars = CgScalars<T>;
    using Sums = SmallArray<R, 3>;
    const T *r, *z, *q, *row_norms;

    [[nodiscard]] WEFT_HOST_DEVICE Sums load(std::int64_t i) const {
      const T measured = row_norms != nullptr ? div(r[i], real_part(row_norms[i])) : r[i];
      return {{squared_modulus(measured), real_conj_mul(r[i], z[i]), real_conj_mul(z[i], q[i])}};
    }
    [[nodiscard]] WEFT_HOST_DEVICE Sums update(const Scalars& /*s*/, std::int64_t /*i*/,
                                               Sums terms) const {
      return terms;
    }
    WEFT_HOST_DEVICE void conclude(Scalars& s, Sums sums) const {
      s.update_beta(sums.at[0], sums.at[1]);
      s.beta = -div(sums.at[2], s.curvature);
    }
  };

  static WorkspaceShape workspace_shape(bool /*has_M*/, std::int64_t /*restart*/) { return {4}; }

  FlexibleCg(FusedPrecond<T> M, Solution<T> x, Vectors<T> work, WorkspaceShape shape)
      : Base(M, x, work, shape) {
    if (M.is_general) this->z_ = work[3];
  }

  template <class Run>
  void step(Run& run, std::int64_t iteration) const {
    if (!this->M_.is_general) return Base::step(run, iteration);
    this->search(run);                          // x += alpha p,  p = z + beta p,  q = A p
    run.update(typename Base::UpdateR{*this});  // r -= alpha q
    run.precondition(this->r_, this->z_);       // z = M^-1 r
    run.update(FlexibleDots{this->r_, this->z_, this->q_, this->M_.row_norms});
  }
};

}  // namespace weft::detail
