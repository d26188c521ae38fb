// Least squares by LSMR, for an A of any shape and rank. options.hpp states the rules that all
// Krylov methods share, but there is no M, and `null_space` and `reorder` are refused.
//
// A small residual says little of a fit's error. So with the default tolerance it iterates down to
// rounding errors, and has converged once a further run changes x by at most 1e-3 of it. With your
// own, it has converged if r = b - A x has a norm of at most `rtol * norm2(b)`, or if
// `norm2(D A' r) <= rtol * norm2(r)`, where D scales A's columns to a norm of 1.
//
// Of several solutions, x is the nearest to the first guess. That is measured with the columns
// scaled if A is no wider than tall, and their norms differ by more than a factor of 100.
#pragma once

#include <type_traits>

#include <weft/distributed/detail/parts.hpp>
#include <weft/krylov/detail/solver.hpp>
#include <weft/sparse/transpose.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct LsmrOps {
  using Product = FunctionRef<void(VectorView<const T, Space>, VectorView<T, Space>)>;

  static SolveResult solve(Product A, Product adjoint, bool replayable,
                           VectorView<const T, Space> b, VectorView<T, Space> x,
                           const SolveOptions& options);
};

/// Checks that `f` maps vectors like `in` to those like `out`. Returns whether a graph can hold it.
template <class F, class In, class Out>
bool check_mapping([[maybe_unused]] const char* name, [[maybe_unused]] const F& f,
                   [[maybe_unused]] In in, [[maybe_unused]] Out out,
                   [[maybe_unused]] const SolveOptions& options) {
  static_assert(!RefersToDistributed<F>, "weft: lsmr doesn't run over ranks");
  if constexpr (MatrixLike<F>) {
    if (f.rows() != out.size() || f.cols() != in.size()) {
      fail<DimensionError>("lsmr: ", name, " is ", f.rows(), " x ", f.cols(),
                           ", but for this b and x must be ", out.size(), " x ", in.size());
    }
    validate_view(f);
    return F::traits.is_replayable;
  } else {
    return options.capture_callables;
  }
}

}  // namespace detail

/// Minimises `norm2(b - A x)`. `A` and `adjoint`, its conjugate transpose, are each a matrix or an
/// `Operator`. Allocates two vectors like b, and eight like x.
template <class Forward, class Adjoint, VectorLike B, VectorLike X>
SolveResult lsmr(Forward&& A, Adjoint&& adjoint, const B& b, X&& x,
                 const SolveOptions& options = {}) {
  using T = detail::ValueOf<X>;
  using Space = detail::SpaceOf<X>;
  detail::assert_value_type<T, detail::ValueOf<B>>();
  detail::check_same_device("lsmr", "b", b.space(), "x", x.space());
  const bool replays_A = detail::check_mapping("A", A, x.view(), b.view(), options);
  const bool replays_adjoint =
      detail::check_mapping("the adjoint", adjoint, b.view(), x.view(), options);
  const auto product_by = [](auto& f) {
    return [&f](VectorView<const T, Space> in, VectorView<T, Space> out) {
      detail::apply_operator(f, in, out);
    };
  };
  return detail::LsmrOps<T, Space>::solve(product_by(A), product_by(adjoint),
                                          replays_A && replays_adjoint, detail::input(b),
                                          detail::output(x), options);
}

/// The same for a matrix in any format, whose adjoint it builds.
template <MatrixLike Matrix, VectorLike B, VectorLike X>
SolveResult lsmr(const Matrix& A, const B& b, X&& x, const SolveOptions& options = {}) {
  const auto transposed = adjoint(A);
  transposed.space().fence();
  return lsmr(A, transposed, b, x, options);
}

}  // namespace weft
