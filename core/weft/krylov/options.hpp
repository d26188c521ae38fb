// What the iterative solvers take and return.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <string_view>
#include <vector>

#include <weft/dense/vector_view.hpp>

namespace weft {

/// Stands for the tolerance that suits the vectors' type: 1e-8 in double precision, and in single
/// 1e-5, or up to 1e-3 where rounding allows no less. It is the double just below 1e-8, so that a
/// solver can tell it from a caller's own 1e-8.
inline constexpr double default_rtol = 0x1.5798ee2308c39p-27;

/// A solve has converged when `norm2(b - A x)` is at most `atol`, or at most `rtol * norm2(b)`. The
/// relative test must also hold, or nearly so, with each row of the system divided
/// by the norm of that row of A, so that a few huge rows can't hide the others.
struct SolveOptions {
  double rtol = default_rtol;
  double atol = 0;
  std::int64_t max_iterations = 100'000;
  std::int64_t restart = 30;  ///< The iterations in a cycle of GMRES. The others ignore it.
  bool history = false;       ///< Whether to fill `SolveResult::history`.
  /// Gets the count of iterations so far, from 0 on, and the method's estimate of the relative
  /// residual. It returns false to cancel the solve. `x` may lag behind while it runs.
  std::function<bool(std::int64_t iterations, double residual)> monitor = {};
  std::int64_t monitor_interval = 1;  ///< The iterations between its calls, each of which waits.
  /// Lets a GPU record your callables in a CUDA graph, and replay their kernels without calling
  /// them. They must then queue the same work on every call, and neither wait nor allocate.
  bool capture_callables = false;
};

enum class SolveStatus : std::uint8_t {
  converged,        ///< The true residual meets the tolerance.
  iteration_limit,  ///< `max_iterations` came first.
  breakdown,        ///< A or M doesn't suit the method.
  not_finite,       ///< An Inf or NaN was in the input, or arose.
  cancelled,        ///< The monitor returned false.
  diverged,         ///< The residual grew until no digit of x was left.
  stagnated,        ///< The residual stopped falling, well above the level of rounding errors.
  singular,         ///< A looks singular, and b outside its range.
  precision_limit,  ///< x is as accurate as rounding allows, but the tolerance asks for more.
};

/// The enumerator's name.
[[nodiscard]] const char* to_string(SolveStatus status) noexcept;

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             SolveStatus status) {
  return out << to_string(status);
}

/// A solve that doesn't converge is a result, not an error. One that fails returns the best x that
/// it has checked, whose residual is no larger than the first guess's. One that is cut short while
/// it still converges returns its last iterate.
struct SolveResult {
  SolveStatus status = SolveStatus::iteration_limit;
  std::int64_t iterations = 0;
  /// `norm2(b - A x) / norm2(b)`, computed afresh from the `x` that is returned.
  double residual = 1;
  /// On request, the method's estimate of that after 0, 1, and so on up to `iterations`.
  std::vector<double> history = {};
  std::string_view message = {};  ///< Why it didn't converge, in words. The text is static.

  [[nodiscard]] bool converged() const noexcept { return status == SolveStatus::converged; }
};

/// A matrix-free operator or a preconditioner: `f(in, out)` overwrites `out` with A in, or with
/// M^-1 in. It gets contiguous views that don't overlap, and must queue its work on `out.space()`.
template <class F, class T, class Space>
concept Operator =
    requires(F& f, VectorView<const T, Space> in, VectorView<T, Space> out) { f(in, out); };

}  // namespace weft
