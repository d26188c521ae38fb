// What the smoothers share.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/vector.hpp>
#include <weft/precond/detail/common.hpp>
#include <weft/precond/operator.hpp>
#include <weft/precond/smoother.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft::detail {

/// Checks the arguments of `smooth`, before anything is written.
template <class S, class Matrix, class T, class Space>
void check_smoothed(const char* op, const S& smoother, [[maybe_unused]] Matrix& A,
                    VectorView<const T, Space> b, VectorView<T, Space> x,
                    const SmoothOptions& options) {
  static_assert(MatrixLike<std::remove_cv_t<Matrix>> || Operator<Matrix, T, Space>,
                "weft: a smoother's A is a matrix, or is called as A(in, out) with views of x's "
                "type and space");
  check_same_device(op, "its matrix", smoother.space(), "x", x.space());
  if (x.size() != smoother.rows()) {
    fail<DimensionError>(op, ": its matrix has ", smoother.rows(), " rows, but x has ", x.size(),
                         " elements");
  }
  check_conform(op, "b", b, "x", x);
  check_disjoint(op, "b", footprint(b), "x", footprint(x));
  if constexpr (MatrixLike<std::remove_cv_t<Matrix>>) {
    check_square(op, A);
    check_fits(op, A, A.rows(), "x", x);
  } else if (x.size() > 1 && x.stride() != 1) {
    fail<ArgumentError>(
        op, ": x has a stride, but a callable A takes contiguous vectors; copy x first");
  }
  check_at_least(op, "sweeps", options.sweeps, 1);
  check_not_negative(op, "damping", options.damping.value_or(1));
}

/// r = b - A x, for a matrix or an `Operator`.
template <class Matrix, class T, class Space>
void write_residual(Matrix& A, VectorView<const T, Space> b, VectorView<const T, Space> x,
                    VectorView<T, Space> r) {
  if constexpr (MatrixLike<std::remove_cv_t<Matrix>>) {
    multiply_into(A, Spmv<T, Space>{{T{-1}}, x, {T{1}}, b, r});
  } else {
    A(x.on(r.space()), r);
    axpby(1, b, -1, r);
  }
}

/// Makes a preconditioner M the smoother x += damping M^-1 (b - A x). `Derived` has `name`,
/// `default_damping`, and the two forms of that step:
///
///   write_correction(damping, b, x)  x = damping M^-1 b
///   add_correction(damping, r, x)    x += damping M^-1 r, and it may overwrite r
template <class Derived, class T, class Space>
class Relaxation {
 public:
  /// Improves x, as smoother.hpp says.
  template <class Matrix>
  void smooth(Matrix&& A, VectorView<const T, Space> b, VectorView<T, Space> x,
              const SmoothOptions& options = {}) {
    const auto& M = static_cast<const Derived&>(*this);
    check_smoothed(M.name(), M, A, b, x, options);
    const auto damping = static_cast<RealOf<T>>(options.damping.value_or(M.default_damping()));
    const std::int64_t products = options.sweeps - (options.from_zero ? 1 : 0);
    if (products > 0 && residual_.size() != M.rows()) {
      residual_ = {M.space(), M.rows(), uninitialized};
      M.space().fence();  // x may be on another stream
    }

    if (options.from_zero) M.write_correction(damping, b, x);
    for (std::int64_t k = 0; k < products; ++k) {
      const auto r = residual_.view().on(x.space());
      write_residual<std::remove_reference_t<Matrix>, T, Space>(A, b, x, r);
      M.add_correction(damping, r, x);
    }
  }

 private:
  friend Derived;
  explicit Relaxation(Space space) : residual_(space) {}

  Vector<T, Space> residual_;
};

}  // namespace weft::detail
