// The host's part in a solve. A method iterates on the space until its own estimate of the residual
// is small enough; this checks that against the true residual, and restarts it if they have drifted
// apart.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/impl/generic/arithmetic.hpp>
#include <weft/solvers/solve.hpp>

namespace weft::detail {

/// What a method is asked to do from one start. It gets the residual divided by `unit`, a power of
/// two near its norm, so that its inner products stay in range whatever the scale of b.
template <Real R>
struct Goal {
  R unit;
  R squared_tolerance;  // for the residual that it gets
  std::int64_t max_iterations;
};

struct Outcome {
  SolveStatus status;
  std::int64_t iterations;
};

/// `iterate(goal)` improves `x`, given the scaled residual in `r`, and returns an `Outcome`.
template <class T, class Space, class Iterate>
SolveResult solve_with_restarts(Operator<T, Space> A, VectorView<const T, Space> b,
                                VectorView<T, Space> x, VectorView<T, Space> r,
                                const SolveOptions& options, Iterate iterate) {
  using R = RealOf<T>;
  const double norm_b = norm2(b.on(x.space()));
  if (norm_b == 0) {
    set_zero(x);
    x.space().fence();
    return {SolveStatus::converged, 0, 0};
  }
  const double tolerance = std::max(options.rtol * norm_b, options.atol);
  // Restarts that don't lower the true residual mean that rounding has the last word.
  // Near that floor the residual wanders, and a restart costs only a few steps, so many get a turn.
  constexpr int max_idle_restarts = 16;

  Outcome last{SolveStatus::converged, 0};
  std::int64_t iterations = 0;
  double best = std::numeric_limits<double>::infinity();
  for (int idle_restarts = 0;;) {
    A(x, r);
    axpby(1, b, -1, r);
    const double norm_r = norm2(r);
    const auto result = [&](SolveStatus status) {
      return SolveResult{status, iterations, norm_r / norm_b};
    };
    if (!is_finite(norm_r) || !is_finite(norm_b)) return result(SolveStatus::not_finite);
    if (norm_r <= tolerance) return result(SolveStatus::converged);
    if (last.status != SolveStatus::converged) return result(last.status);
    if (iterations == options.max_iterations) return result(SolveStatus::iteration_limit);
    if (norm_r >= best && ++idle_restarts == max_idle_restarts)
      return result(SolveStatus::breakdown);
    best = std::min(best, norm_r);

    constexpr int max_exponent = -std::numeric_limits<R>::min_exponent;
    const double unit =
        std::ldexp(1.0, std::clamp(std::ilogb(norm_r), -max_exponent, max_exponent));
    // An estimate that has fallen further than this is fiction, and would soon underflow.
    const double floor = std::numeric_limits<R>::epsilon() / 1024 * (norm_r / unit);
    const double goal = std::max(tolerance / unit, floor);
    scale(1 / unit, r);
    last = iterate(Goal<R>{static_cast<R>(unit), static_cast<R>(goal * goal),
                           options.max_iterations - iterations});
    iterations += last.iterations;
  }
}

}  // namespace weft::detail
