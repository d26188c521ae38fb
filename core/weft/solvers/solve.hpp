// What the iterative solvers take and return.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <vector>

#include <weft/dense/vector_view.hpp>

namespace weft {

/// A solve has converged when `norm2(b - A x) <= max(rtol * norm2(b), atol)`.
struct SolveOptions {
  double rtol = 1e-8;  ///< `float` can rarely reach less than 1e-5.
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
  breakdown,        ///< The matrix doesn't suit the method, or restarts make no more progress.
  not_finite,       ///< An Inf or NaN was in the input, or arose.
  cancelled,        ///< The monitor returned false.
};

/// The enumerator's name.
[[nodiscard]] const char* to_string(SolveStatus status) noexcept;

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             SolveStatus status) {
  return out << to_string(status);
}

/// A solve that doesn't converge is a result, not an error.
struct SolveResult {
  SolveStatus status = SolveStatus::iteration_limit;
  std::int64_t iterations = 0;
  double residual =
      1;  ///< `norm2(b - A x) / norm2(b)`, computed afresh from the `x` that is returned.
  /// On request, the method's estimate of that after 0, 1, and so on up to `iterations`.
  std::vector<double> history = {};

  [[nodiscard]] bool converged() const noexcept { return status == SolveStatus::converged; }
};

/// A matrix-free operator or a preconditioner: `f(in, out)` overwrites `out` with A in, or with
/// M^-1 in. It gets contiguous views that don't overlap, and must queue its work on `out.space()`.
template <class F, class T, class Space>
concept Operator =
    requires(F& f, VectorView<const T, Space> in, VectorView<T, Space> out) { f(in, out); };

}  // namespace weft
