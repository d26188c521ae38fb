// An operator with its type erased, so that a solver is compiled once for all of them.
#pragma once

#include <memory>
#include <optional>
#include <type_traits>

#include <weft/dense/copy.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/distributed/detail/parts.hpp>
#include <weft/precond/operator.hpp>
#include <weft/sparse/fused.hpp>
#include <weft/tuned/detail/tuned.hpp>

namespace weft::detail {

/// A matrix, a preconditioner or a user's callable.
template <class T, class Space>
struct AnyOperator {
  using In = VectorView<const T, Space>;
  using Out = VectorView<T, Space>;

  /// out = A in, with a fused reduction of `out`. That must be `none` unless `fuses` is set.
  FunctionRef<void(In, Out, const Fusion<T, Space>&)> apply;
  bool fuses = false;
  bool replayable = false;      // a CUDA graph may capture it
  const T* diagonal = nullptr;  // its entries, if it is a diagonal matrix
  RawRows<T> rows{};            // its arrays, if the persistent kernel can read them
  /// If it is a matrix, this lends it as CSR, whose work runs on the given space.
  std::optional<FunctionRef<void(Space, CsrUser<T, Space>)>> lend_csr = {};
  bool hides_errors = false;

  void operator()(In x, Out y) const { apply(x, y, {{}, x, nullptr}); }
};

/// Checks an operator of weft's own against the solution `x`.
template <HasTraits F, class X>
void check_operator(const char* op, const char* name, const F& f, X x) {
  check_same_device(op, name, f.space(), "x", x.space());
  if (f.rows() == x.size() && f.cols() == x.size()) return;
  fail<DimensionError>(
      op, ": ", name, " is ", f.rows(), " x ", f.cols(), ", but ",
      f.rows() == f.cols() ? message("x has ", x.size(), " elements") : "must be square");
}

/// Lends the `Matrix` at `object`, with its values as `T`.
template <class Matrix, class T, class Space>
void lend_as(const void* object, Space space, CsrUser<T, Space> use) {
  with_csr_on(space, *static_cast<const Matrix*>(object), [&](const AnyCsrOf<Matrix>& A) {
    if constexpr (std::same_as<ValueOf<Matrix>, T>) {
      use(A);
    } else {
      use(AnyCsr<T, Space>(A, copy_to<T>(space, A.all_values()).data()));
    }
  });
}

/// Checks `f` against the solution `x`, and erases its type. The result refers to `f`. `may_replay`
/// is `SolveOptions::capture_callables`, which decides for a user's callable.
template <class F, class T, class Space>
AnyOperator<T, Space> erase_operator(const char* op, const char* name, F& f, VectorView<T, Space> x,
                                     [[maybe_unused]] bool may_replay) {
  using Plain = std::remove_cv_t<F>;
  using In = VectorView<const T, Space>;
  using Out = VectorView<T, Space>;
  static_assert(MatrixLike<Plain> || Operator<F, T, Space>,
                "weft: A and M are matrices, or are called as f(in, out) with views of x's type "
                "and space. Build a preconditioner from a matrix of that type on that space. A "
                "Chebyshev mustn't be const, and a ChebyshevSmoother is no preconditioner");
  static_assert(
      Distributed<F> || !RefersToDistributed<F>,
      "weft: std::ref would hide the partition of a DistributedOperator, so pass it as it is");
  const auto apply = [](const void* object, In in, Out out,
                        [[maybe_unused]] const Fusion<T, Space>& fusion) {
    F& own = *reinterpret_cast<F*>(const_cast<void*>(object));
    if constexpr (MatrixLike<Plain>) {
      multiply_fused(own, Spmv<T, Space>{{T{1}}, in, {T{}}, out, out}, fusion);
    } else {
      own(in, out);
    }
  };
  AnyOperator<T, Space> any{{reinterpret_cast<const void*>(std::addressof(f)), apply}};

  if constexpr (HasTraits<Plain>) {
    check_operator(op, name, f, x);
    any.replayable = Plain::traits.is_replayable;
    any.hides_errors = Plain::traits.hides_errors;
    if constexpr (Plain::traits.is_diagonal) {
      // A rank with no rows must take the same steps as the others.
      static constexpr T unread{};
      if constexpr (std::same_as<ValueOf<Plain>, T>)
        any.diagonal = x.empty() ? &unread : diagonal_factors(f);
    }
  } else {
    any.replayable = may_replay;
  }
  if constexpr (MatrixLike<Plain>) {
    assert_multiplies<ValueOf<F>, T>();
    if constexpr (CsrLike<const F>) check_outside(op, f, "x", region_of(x));
    validate_view(f);
    any.rows = rows_of<T>(f);
    // A rank's part of a distributed matrix only multiplies.
    if constexpr (CsrLike<const Plain> ||
                  requires(CsrUser<ValueOf<Plain>, Space> use) { lend_csr(f, use); })
      any.lend_csr.emplace(std::addressof(f), lend_as<Plain, T, Space>);
    if constexpr (Plain::traits.exposes_rows)
      any.fuses = stored_rows(f).visit_compressed([](const auto& /*matrix*/) {});
  }
  return any;
}

}  // namespace weft::detail
