// The Krylov solvers of A x = b. `A` is a matrix in any format or an `Operator`, and so is the
// preconditioner `M`, which may be left out. `x` comes in as the first guess, and stays finite if
// the input is. A solve runs on x's space, and waits.
//
// The host polls for convergence only now and then, which changes no result. But A and M may be
// applied a few more times after convergence, and also to probe vectors.
//
// Sizes that disagree throw DimensionError, a view with a bad index StructureError, and an x that
// overlaps b or an option out of range ArgumentError. With an operand of weft/mpi.hpp, all its
// ranks make the call together.
//
// A solver object, such as `CgSolver`, has `solve` with the arguments of its function, and keeps
// its work space. A later solve that is no larger, on the same space instance, allocates nothing.
// It is move-only, and serves one solve at a time: a second throws ArgumentError.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Stands for the tolerance that suits the vectors' type: 1e-8 in double precision, and in single
/// 1e-5, or up to 1e-3 where rounding allows no less. Where such a residual may hide a large error,
/// the solve also refines x until a correction is below 1e-3 of it. The value is the double just
/// below 1e-8, so that a solver can tell it from a caller's own 1e-8.
inline constexpr double default_rtol = 0x1.5798ee2308c39p-27;

namespace detail {

/// The base of null_space.hpp's bases, whatever their type and space.
struct AnyNullBases {
  virtual ~AnyNullBases() = default;
};

}  // namespace detail

/// The null space of a singular A, from `null_space` or `constant_null_space`. By default there is
/// none. Copies share the vectors.
struct NullSpace {
  std::int64_t dimension = 0;
  std::shared_ptr<const detail::AnyNullBases> bases = {};
};

/// A solve has converged when `norm2(b - A x)` is at most `atol`, or at most `rtol * norm2(b)`. The
/// relative test must also hold, or nearly so, with each row of the system divided by the norm of
/// that row of A, so that a few huge rows can't hide the others.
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
  /// Lets a GPU capture your callables in a CUDA graph, and replay their kernels without calling
  /// them. They must then queue the same work on every call, and neither wait nor allocate.
  bool capture_callables = false;
  /// With it, the solve leaves out the part of b that no x can give, and returns the least squares
  /// solution that has the least norm.
  NullSpace null_space = {};
  /// Renumbers the unknowns by `rcm` for this solve, and iterates on a tuned copy of A in that
  /// order. It pays where A's columns are scattered and the iterations many, and changes the bits.
  bool reorder = false;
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
  /// Why it didn't converge, or that x is a least squares solution, in words. The text is static.
  std::string_view message = {};
  /// With a null space: the norm of the part of b that was left out, over that of b. `residual` is
  /// then that of the rest.
  double inconsistency = 0;

  // `weft::solve` and `Solver` alone fill these in.
  std::string solver = {};   ///< The method of the last attempt, which `iterations` counts.
  std::string precond = {};  ///< Its preconditioner. With "direct", the bits depend on the machine.
  std::string format = {};   ///< The format in which it multiplied by A.
  std::string reason = {};   ///< Why they were chosen, and how earlier attempts ended.
  std::string advice = {};   ///< After a failure, its cause and what to try.

  [[nodiscard]] bool converged() const noexcept { return status == SolveStatus::converged; }
};

}  // namespace weft
