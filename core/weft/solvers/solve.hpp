// What the iterative solvers have in common.
#pragma once

#include <cstdint>
#include <iosfwd>

#include <weft/dense/vector_view.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/detail/operands.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

/// A solve has converged when `norm2(b - A x) <= max(rtol * norm2(b), atol)`.
struct SolveOptions {
  double rtol = 1e-8;  ///< `float` can rarely reach less than 1e-5.
  double atol = 0;
  std::int64_t max_iterations = 100'000;
};

enum class SolveStatus : std::uint8_t {
  converged,        ///< The true residual meets the tolerance.
  iteration_limit,  ///< `max_iterations` came first.
  breakdown,        ///< The matrix doesn't suit the method, or rounding allows no more progress.
  not_finite,       ///< An Inf or NaN was in the input, or arose.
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
  SolveStatus status;
  std::int64_t iterations;
  double residual;  ///< `norm2(b - A x) / norm2(b)`, computed afresh from the `x` that is returned.

  [[nodiscard]] bool converged() const noexcept { return status == SolveStatus::converged; }
};

/// Anything that `M(r, z)` applies as z = M^-1 r, where `r` and `z` are views. It must queue its
/// work on `z.space()`.
template <class M, class T, class Space>
concept Preconditioner = requires(M& preconditioner, VectorView<const T, Space> r,
                                  VectorView<T, Space> z) { preconditioner(r, z); };

namespace detail {

/// y = f(x), for a matrix or a preconditioner. Solvers are compiled against this, once per type.
template <class T, class Space>
using Operator = FunctionRef<void(VectorView<const T, Space>, VectorView<T, Space>)>;

void check_options(const char* op, const SolveOptions& options);

template <class Matrix, class B, class X>
void check_system(const char* op, const Matrix& A, B b, X x, const SolveOptions& options) {
  assert_same_type<ValueOf<B>, ValueOf<X>>();
  check_square(op, A);
  check_fits(op, A, A.rows(), "b", b);
  check_fits(op, A, A.cols(), "x", x);
  check_disjoint(op, "b", footprint(b), "x", footprint(x));
  if constexpr (CsrLike<const Matrix>) check_outside(op, A, "x", region_of(x));
  check_options(op, options);
}

}  // namespace detail

}  // namespace weft
