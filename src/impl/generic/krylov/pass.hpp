// The building blocks of a Krylov method. A step is a sequence of products and passes, where a pass
// is a fused update: one loop that updates vectors and may also sum inner products. The method's
// scalars and its decision to stop live in the space's memory. The thread that completes a pass's
// sum updates them, and once the method has stopped, later passes do nothing.
//
// A cycle, or restart cycle, is one run of a method from a freshly computed residual.
#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/krylov/options.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail {

enum class Symmetry : std::uint8_t { none, hermitian, complex_symmetric };

/// What a method declares about itself.
struct MethodTraits {
  const char* name;
  Symmetry symmetry = Symmetry::none;  ///< that it needs of A and M
  /// It needs a definite A, and minimises the error rather than the residual.
  bool needs_definite = false;
  bool minimises_residual = false;
  bool is_flexible = false;  ///< M may vary, and so needs no symmetry
  /// Every step runs the same passes and products, so a persistent kernel can run many steps.
  bool has_fixed_passes = false;
  bool restarts = false;  ///< Its cycles are short, and a `Company` would serve only the first.
  const char* breakdown = "the method met a division by zero that no restart avoids";
};

/// A fused update. `load(i)` reads all that element `i` needs, and
/// `update(scalars, i, loaded)` writes it. They are separate so that a back end can have the
/// loads of several elements in flight.
template <class P>
concept Pass = requires(const P pass, const typename P::Scalars scalars, std::int64_t i) {
  pass.update(scalars, i, pass.load(i));
};

/// A pass with a reduction. `update` returns an element's term, and `conclude` gets their sum.
template <class P>
concept SummingPass = Pass<P> && requires(const P pass, typename P::Scalars scalars,
                                          typename P::Sums sums) { pass.conclude(scalars, sums); };

/// A pass that brings x up to date, and so runs even after the method has stopped.
template <class P>
concept LastPass = Pass<P> && P::is_last;

/// The stopping criterion of one cycle. The method gets the residual divided by `unit`, a power of
/// two near its norm, so that its inner products stay in range whatever the scale of b.
template <Real R>
struct CycleGoal {
  R unit;
  R norm;               // of the residual divided by `unit`
  R squared_tolerance;  // on that norm
  std::int64_t max_iterations;
};

/// The squared residual that counts as divergence. Growth from 1 to this leaves no digit of x.
template <Real R>
inline constexpr R diverged_square = 1 / (epsilon<R> * epsilon<R>);

/// The least scale of A M^-1 that a method can take. Below it, the square loses digits
/// to underflow.
template <Real R>
inline constexpr R min_safe_scale = static_cast<R>(sizeof(R) == 4 ? 0x1p-40 : 0x1p-459);

/// The size of the ring of residual estimates, and so the most iterations between two polls.
inline constexpr int kept_estimates = 256;

/// The part of the scalars that all methods have.
template <Real R>
struct Progress {
  CycleGoal<R> goal;
  R* estimates;  // a ring buffer of the latest squared residuals, or null
  std::int64_t iterations = 0;
  SolveStatus status = SolveStatus::converged;
  bool stopped = false;
  bool declined = false;  // the persistent kernel found that the matrix doesn't fit it

  WEFT_HOST_DEVICE void stop(SolveStatus reason) {
    if (!stopped) status = reason;
    stopped = true;
  }

  /// Both stop the method unless their condition holds, and return whether it is still running.
  WEFT_HOST_DEVICE bool require(bool sound) {
    if (!sound) stop(SolveStatus::breakdown);
    return !stopped;
  }
  template <class... T>
  WEFT_HOST_DEVICE bool require_finite(T... values) {
    if (!(is_finite(values) && ...)) stop(SolveStatus::not_finite);
    return !stopped;
  }

  /// Records the iteration's residual estimate, and applies the stopping criterion.
  WEFT_HOST_DEVICE void end_iteration(R squared_residual) {
    if (estimates != nullptr) estimates[iterations % kept_estimates] = squared_residual;
    ++iterations;
    require_finite(squared_residual);
    if (squared_residual <= goal.squared_tolerance) stop(SolveStatus::converged);
    if (squared_residual > diverged_square<R>) stop(SolveStatus::diverged);
    if (iterations == goal.max_iterations) stop(SolveStatus::iteration_limit);
  }
};

/// The preconditioner as passes see it. A diagonal one is fused into them, and any other is called
/// between them.
template <class T>
struct FusedPrecond {
  const T* diagonal;  // of M^-1, or null
  bool is_general;    // M exists and isn't diagonal
  /// The norms of A's rows, or null. With them and a general M, CG measures the
  /// row-scaled residual.
  const T* row_norms = nullptr;

  /// `diagonal[i]`. With no diagonal it reads `loaded`, which the pass reads anyway, since that
  /// costs less than a branch around a load.
  [[nodiscard]] WEFT_HOST_DEVICE T load(std::int64_t i, const T* loaded) const {
    return (diagonal != nullptr ? diagonal : loaded)[i];
  }
  [[nodiscard]] WEFT_HOST_DEVICE T apply(T factor, T value) const {
    return diagonal != nullptr ? mul(factor, value) : value;
  }
};

/// A streaming store, the counterpart of `read_once`.
template <class T>
WEFT_HOST_DEVICE void write_once(T* data, T value) {
#ifdef __CUDA_ARCH__
  if constexpr (Real<T>) {
    __stcs(data, value);
  } else
#endif
    *data = value;
}

/// The caller's x. Only one pass of an iteration touches it, so it uses streaming loads and stores,
/// and leaves the cache to the other vectors.
template <class T>
struct Solution {
  T* data;
  std::int64_t stride;

  [[nodiscard]] WEFT_HOST_DEVICE T load(std::int64_t i) const {
    return read_once(data + i * stride);
  }
  /// x[i] = from + step. An element that would overflow stays as it is.
  WEFT_HOST_DEVICE void advance(std::int64_t i, T from, T step) const {
    const T next = add(from, step);
    write_once(data + i * stride, is_finite(next) ? next : from);
  }
};

/// Sums w . y for `scalars.update_alpha`. `Launcher` fuses it into the product that writes y, if
/// the matrix can.
template <class T, class S>
struct Dot {
  using Scalars = S;
  using Sums = T;

  const T* w;
  const T* y;

  [[nodiscard]] WEFT_HOST_DEVICE T load(std::int64_t i) const { return conj_mul(w[i], y[i]); }
  [[nodiscard]] WEFT_HOST_DEVICE T update(const S& /*s*/, std::int64_t /*i*/, T term) const {
    return term;
  }
  WEFT_HOST_DEVICE void conclude(S& s, T dot) const { s.update_alpha(dot); }
};

/// A method's work vectors, `pitch` elements apart. Its small arrays follow the last of them.
template <class T>
struct Vectors {
  T* first;
  std::int64_t pitch;

  WEFT_HOST_DEVICE T* operator[](std::int64_t k) const { return first + k * pitch; }
};

/// What a method needs of its work space, and the most iterations in one of its cycles.
struct WorkspaceShape {
  std::int64_t vectors;
  std::int64_t values = 0;        // in small arrays, such as GMRES's Hessenberg matrix
  std::int64_t cycle_length = 0;  // 0 for no limit
};

}  // namespace weft::detail
