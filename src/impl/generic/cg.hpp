// Preconditioned conjugate gradients. The scalars and the decision to stop live on the space: each
// reduction's last thread updates them, and once the method has stopped, later steps do nothing.
#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/dense/copy.hpp>
#include <weft/dense/scalar.hpp>
#include <weft/dense/vector.hpp>
#include <weft/impl/generic/arithmetic.hpp>
#include <weft/impl/generic/backend.hpp>
#include <weft/impl/generic/restarts.hpp>
#include <weft/solvers/cg.hpp>

namespace weft::detail {

template <Real R>
struct CgScalars {
  Goal<R> goal;
  Outcome outcome{SolveStatus::converged, 0};
  bool stopped = false;
  R rho = 0;        // r . z
  R curvature = 0;  // p . A p
  R alpha = 0;
  R beta = 0;

  WEFT_HOST_DEVICE void take_rho(R next) {
    if (stopped || !is_definite(next, rho)) return;
    beta = outcome.iterations == 0 ? 0 : div(next, rho);
    rho = next;
  }

  WEFT_HOST_DEVICE void take_curvature(R next) {
    if (stopped || !is_definite(next, curvature)) return;
    curvature = next;
    alpha = div(rho, curvature);
    if (!is_finite(mul(alpha, goal.unit))) stop(SolveStatus::not_finite);
  }

  WEFT_HOST_DEVICE void take_residual(R squared_norm) {
    if (stopped) return;
    ++outcome.iterations;
    if (!is_finite(squared_norm)) {
      stop(SolveStatus::not_finite);
    } else if (squared_norm <= goal.squared_tolerance) {
      stop(SolveStatus::converged);
    } else if (outcome.iterations == goal.max_iterations) {
      stop(SolveStatus::iteration_limit);
    }
  }

  /// A definite operator's quadratic form is never zero and never changes sign. Stops otherwise.
  WEFT_HOST_DEVICE bool is_definite(R form, R previous) {
    if (!is_finite(form)) {
      stop(SolveStatus::not_finite);
    } else if (form == 0 || (previous != 0 && (form < 0) != (previous < 0))) {
      stop(SolveStatus::breakdown);
    }
    return !stopped;
  }

  WEFT_HOST_DEVICE void stop(SolveStatus status) {
    stopped = true;
    outcome.status = status;
  }
};

template <class T, class Space>
struct CgVectors {
  VectorView<T, Space> x, r, z, p, q;
};

template <class T, class Space>
void cg_step(Operator<T, Space> A, const Operator<T, Space>* M, CgVectors<T, Space> v,
             CgScalars<RealOf<T>>* s) {
  using R = RealOf<T>;
  const Space space = v.x.space();
  const std::int64_t n = v.x.size();
  const auto x = v.x.data(), r = v.r.data(), z = v.z.data(), p = v.p.data(), q = v.q.data();
  const std::int64_t x_stride = v.x.stride();

  if (M != nullptr) (*M)(v.r, v.z);
  Backend<Space>::reduce(
      "cg: r . z", space, n, Sum<R>{},
      WEFT_LAMBDA(std::int64_t i) { return real_conj_mul(r[i], z[i]); },
      WEFT_LAMBDA(R rho) { s->take_rho(rho); });

  assign(
      "cg: p = z + beta p", v.p,
      WEFT_LAMBDA(std::int64_t i) { return add(z[i], mul(s->beta, p[i])); });

  A(v.p, v.q);
  Backend<Space>::reduce(
      "cg: p . A p", space, n, Sum<R>{},
      WEFT_LAMBDA(std::int64_t i) { return real_conj_mul(p[i], q[i]); },
      WEFT_LAMBDA(R curvature) { s->take_curvature(curvature); });

  Backend<Space>::reduce(
      "cg: x += alpha p, r -= alpha A p", space, n, Sum<R>{},
      WEFT_LAMBDA(std::int64_t i) {
        if (s->stopped) return R{0};
        const T next_x = add(x[i * x_stride], mul(mul(s->alpha, s->goal.unit), p[i]));
        const T next_r = sub(r[i], mul(s->alpha, q[i]));
        x[i * x_stride] = next_x;
        r[i] = next_r;
        return squared_modulus(next_r);
      },
      WEFT_LAMBDA(R squared_norm) { s->take_residual(squared_norm); });
}

template <class T, class Space>
SolveResult CgOps<T, Space>::solve(Operator<T, Space> A, VectorView<const T, Space> b,
                                   VectorView<T, Space> x, const Operator<T, Space>* M,
                                   const SolveOptions& options) {
  using R = RealOf<T>;
  const Space space = x.space();
  const std::int64_t n = x.size();
  Vector<T, Space> r(space, n, uninitialized), p(space, n, uninitialized),
      q(space, n, uninitialized);
  Scalar<CgScalars<R>, Space> scalars(space);
  // z is dead by the time that q is written, so they share their memory.
  const CgVectors<T, Space> vectors{x, r, M != nullptr ? q : r, p, q};

  return solve_with_restarts<T>(A, b, x, r.view(), options, [&](Goal<R> goal) {
    CgScalars<R> seen{goal};
    scalars.set(seen);
    set_zero(p);
    while (!seen.stopped) {
      // A look drains the stream, and steps after the stop are wasted. This keeps both small.
      const std::int64_t done = seen.outcome.iterations;
      const std::int64_t batch = HostSpace<Space> ? 1 : std::clamp<std::int64_t>(done / 8, 4, 32);
      for (auto left = std::min(batch, goal.max_iterations - done); left > 0; --left) {
        cg_step(A, M, vectors, scalars.data());
      }
      seen = scalars.get();
    }
    return seen.outcome;
  });
}

}  // namespace weft::detail
