// A solver is a sequence of products and of passes over its vectors. Its scalars and the decision
// to stop live on the space: the thread that ends a pass updates them, and once the method has
// stopped, later passes do nothing.
#pragma once

#include <cstdint>

#include <weft/detail/arithmetic.hpp>
#include <weft/krylov/options.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail {

/// What a method declares about itself.
struct MethodTraits {
  const char* name;
  /// It needs a Hermitian definite A and M, and minimises the error rather than the residual.
  bool needs_definite = false;
  /// Every step is the same passes and products, so that a persistent kernel can run many.
  bool has_fixed_passes = false;
};

/// `load(i)` reads all that element `i` needs, and `update(scalars, i, loaded)` writes it, so that
/// a back end can have the loads of several elements in flight.
template <class P>
concept Pass = requires(const P pass, const typename P::Scalars scalars, std::int64_t i) {
  pass.update(scalars, i, pass.load(i));
};

/// One whose `update` returns a term. Their sum goes to `conclude`.
template <class P>
concept SummingPass = Pass<P> && requires(const P pass, typename P::Scalars scalars,
                                          typename P::Sums sums) { pass.conclude(scalars, sums); };

/// One that brings x up to date, and so runs also after the stop.
template <class P>
concept LastPass = Pass<P> && P::is_last;

/// What a method is asked to do from one start. It gets the residual divided by `unit`, a power of
/// two near its norm, so that its inner products stay in range whatever the scale of b.
template <Real R>
struct Goal {
  R unit;
  R norm;               // of the residual that it gets
  R squared_tolerance;  // likewise
  std::int64_t max_iterations;
};

/// A residual that has grown from 1 to the root of this has left no digit of x.
template <Real R>
inline constexpr R hopeless_square = 1 / (epsilon<R> * epsilon<R>);

/// A method squares the scale of A M^-1. Below this, that square loses digits to underflow.
template <Real R>
inline constexpr R least_scale = sizeof(R) == 4 ? 0x1p-40 : 0x1p-459;

/// The host looks at least this often.
inline constexpr int kept_estimates = 256;

/// The part of the scalars that all methods have.
template <Real R>
struct Progress {
  Goal<R> goal;
  R* estimates;  // a ring of the latest squared residuals, or null
  std::int64_t iterations = 0;
  SolveStatus status = SolveStatus::converged;
  bool stopped = false;
  bool declined = false;  // by `KrylovKernels::iterate`

  WEFT_HOST_DEVICE void stop(SolveStatus reason) {
    if (!stopped) status = reason;
    stopped = true;
  }

  /// Each stops the method unless its condition holds, and returns whether it goes on.
  WEFT_HOST_DEVICE bool require(bool sound) {
    if (!sound) stop(SolveStatus::breakdown);
    return !stopped;
  }
  template <class... T>
  WEFT_HOST_DEVICE bool require_finite(T... values) {
    if (!(is_finite(values) && ...)) stop(SolveStatus::not_finite);
    return !stopped;
  }

  /// Ends an iteration.
  WEFT_HOST_DEVICE void count(R squared_residual) {
    if (estimates != nullptr) estimates[iterations % kept_estimates] = squared_residual;
    ++iterations;
    require_finite(squared_residual);
    if (squared_residual <= goal.squared_tolerance) stop(SolveStatus::converged);
    if (squared_residual > hopeless_square<R>) stop(SolveStatus::diverged);
    if (iterations == goal.max_iterations) stop(SolveStatus::iteration_limit);
  }
};

/// The preconditioner as passes see it. They apply a diagonal one themselves.
template <class T>
struct Scaling {
  const T* diagonal;  // or null
  bool is_general;    // there is one, which must be called
  /// With a general one, CG may be asked to measure each row's residual against these.
  const T* row_norms = nullptr;

  /// With none it reads `loaded` again, which costs less than a branch around a load.
  [[nodiscard]] WEFT_HOST_DEVICE T load(std::int64_t i, const T* loaded) const {
    return (diagonal != nullptr ? diagonal : loaded)[i];
  }
  [[nodiscard]] WEFT_HOST_DEVICE T apply(T factor, T value) const {
    return diagonal != nullptr ? mul(factor, value) : value;
  }
};

/// The counterpart of `read_once`.
template <class T>
WEFT_HOST_DEVICE void write_once(T* data, T value) {
#ifdef __CUDA_ARCH__
  if constexpr (Real<T>) {
    __stcs(data, value);
  } else
#endif
    *data = value;
}

/// The caller's x. Only one pass of an iteration touches it, so it leaves the cache to the others.
template <class T>
struct Solution {
  T* data;
  std::int64_t stride;

  [[nodiscard]] WEFT_HOST_DEVICE T load(std::int64_t i) const {
    return read_once(data + i * stride);
  }
  /// An element that would overflow stays as it is.
  WEFT_HOST_DEVICE void advance(std::int64_t i, T from, T step) const {
    const T next = add(from, step);
    write_once(data + i * stride, is_finite(next) ? next : from);
  }
};

/// scalars.take_dot(w . y). A product can take this pass in its stride.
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
  WEFT_HOST_DEVICE void conclude(S& s, T dot) const { s.take_dot(dot); }
};

/// A method's vectors, and its other arrays after them.
template <class T>
struct Vectors {
  T* first;
  std::int64_t pitch;

  WEFT_HOST_DEVICE T* operator[](std::int64_t k) const { return first + k * pitch; }
};

/// What a method needs of its work space, and how many iterations one start can take.
struct Needs {
  std::int64_t vectors;
  std::int64_t values = 0;
  std::int64_t cycle = 0;  // for no limit
};

}  // namespace weft::detail
