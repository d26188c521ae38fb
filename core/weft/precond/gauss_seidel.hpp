#pragma once

#include <weft/dense/elementwise.hpp>
#include <weft/precond/detail/factors.hpp>
#include <weft/precond/detail/relaxation.hpp>

namespace weft {

/// Multicolour Gauss-Seidel: a forward sweep through the rows colour by colour, and a backward one.
/// The colouring is greedy, in the order of the rows, and the rows of a colour run in parallel. It
/// keeps A's two triangles, and has the members and the errors that factors.hpp describes. As a
/// smoother it converges for every Hermitian definite A, with no damping.
template <Value T, ExecutionSpace Space>
class SymmetricGaussSeidel : public detail::Factored<T, Space>,
                             public detail::Relaxation<SymmetricGaussSeidel<T, Space>, T, Space> {
 public:
  template <MatrixLike Matrix>
  explicit SymmetricGaussSeidel(const Matrix& A)
      : SymmetricGaussSeidel::Factored({name(), detail::Factoring::Kind::gauss_seidel}, A),
        SymmetricGaussSeidel::Relaxation(A.space()) {}

  using detail::Factored<T, Space>::colours;

 private:
  friend detail::Relaxation<SymmetricGaussSeidel, T, Space>;

  static const char* name() { return "SymmetricGaussSeidel"; }
  static double default_damping() { return 1; }

  void write_correction(RealOf<T> damping, VectorView<const T, Space> b,
                        VectorView<T, Space> x) const {
    (*this)(b, x);
    if (damping != 1) scale(damping, x);
  }
  void add_correction(RealOf<T> damping, VectorView<T, Space> r, VectorView<T, Space> x) const {
    (*this)(r, r);
    axpy(damping, r, x);
  }
};

template <MatrixLike Matrix>
SymmetricGaussSeidel(const Matrix&)
    -> SymmetricGaussSeidel<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
