// Preconditioners and smoothers that divide by a diagonal. Making one and `update_values` allocate
// and wait. They throw DimensionError unless A is square and keeps its size, and PivotError for the
// first row whose diagonal entry is missing, zero, or has no finite inverse. `update_values` then
// changes nothing. Neither keeps a reference to its matrix. For a `DistributedMatrix` those two
// calls are collective, and the vectors are this rank's parts.
#pragma once

#include <concepts>
#include <cstdint>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/vector.hpp>
#include <weft/precond/detail/common.hpp>
#include <weft/precond/detail/relaxation.hpp>
#include <weft/sparse/diagonal.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct JacobiOps {
  using In = VectorView<const T, Space>;
  using Out = VectorView<T, Space>;

  /// An error counts the rows from `first_row`.
  static void invert(const char* op, Out diagonal, std::int64_t first_row = 0);
  /// Scales each entry of A's `diagonal` so that its modulus is the 1-norm of its row.
  static void raise_to_row_norms(const char* op, const AnyCsr<T, Space>& A, Out diagonal);
  /// x = damping * inverse * r + keep * x. With keep == 0, x is not read.
  static void correct(const char* op, RealOf<T> damping, const T* inverse, In r, RealOf<T> keep,
                      Out x);
  static void apply_in_double(const T* inverse, VectorView<const Double<T>, Space> r,
                              VectorView<Double<T>, Space> z);
};

enum class Divisor : std::uint8_t { diagonal, row_norm };

template <MatrixLike Matrix>
Vector<ValueOf<Matrix>, SpaceOf<Matrix>> inverse_diagonal(const char* op, const Matrix& A,
                                                          Divisor divisor = Divisor::diagonal) {
  using Ops = JacobiOps<ValueOf<Matrix>, SpaceOf<Matrix>>;
  check_square(op, A);
  validate_if_view(A);
  auto inverse = weft::diagonal(A);
  if (divisor == Divisor::row_norm && A.rows() > 0)
    with_csr(A, [&](const AnyCsrOf<Matrix>& csr) { Ops::raise_to_row_norms(op, csr, inverse); });
  Ops::invert(op, inverse.view());
  A.space().fence();
  return inverse;
}

/// Collective. That of this rank's rows.
template <DistributedMatrixLike Matrix>
Vector<ValueOf<Matrix>, SpaceOf<Matrix>> inverse_diagonal(const char* op, const Matrix& matrix,
                                                          Divisor divisor = Divisor::diagonal) {
  using Ops = JacobiOps<ValueOf<Matrix>, SpaceOf<Matrix>>;
  return together(&matrix.partition(), [&] {
    const auto& A = rank_matrix(matrix);
    A.check_square(op);
    auto inverse = A.block.diagonal();
    if (divisor == Divisor::row_norm) Ops::raise_to_row_norms(op, A.block.csr, inverse);
    Ops::invert(op, inverse.view(), A.rows.first());
    A.space().fence();
    return inverse;
  });
}

/// The members of `Jacobi` and `L1Jacobi`.
template <class T, class Space>
class DiagonalInverse : public Relaxation<DiagonalInverse<T, Space>, T, Space> {
  using In = VectorView<const T, Space>;
  using Out = VectorView<T, Space>;

 public:
  using value_type = T;
  using space_type = Space;
  static constexpr OperatorTraits traits{.is_diagonal = true};

  template <AnyMatrix Matrix>
  void update_values(const Matrix& A) {
    check_update(name(), *this, A);
    overwrite(inverse_diagonal(name(), A, divisor_), inverse_);
  }

  [[nodiscard]] Space space() const noexcept { return inverse_.space(); }
  [[nodiscard]] std::int64_t rows() const noexcept { return inverse_.size(); }
  [[nodiscard]] std::int64_t cols() const noexcept { return rows(); }

  /// z = M^-1 r, queued on z's space. z may be r.
  void operator()(In r, Out z) const {
    check_applied(name(), *this, r, z);
    multiply(inverse_, r, z);
  }
  /// In single precision it also takes vectors in double, as its matrix does.
  void operator()(VectorView<const Double<T>, Space> r, VectorView<Double<T>, Space> z) const
    requires(!std::same_as<T, Double<T>>)
  {
    check_applied(name(), *this, r, z);
    Ops::apply_in_double(inverse_.data(), r, z);
  }

 protected:
  template <class Matrix>
  DiagonalInverse(const Matrix& A, Divisor divisor)
      : DiagonalInverse::Relaxation(A.space()),
        divisor_(divisor),
        inverse_(inverse_diagonal(name(), A, divisor)) {}

 private:
  using Ops = JacobiOps<T, Space>;
  friend Relaxation<DiagonalInverse, T, Space>;
  friend const T* diagonal_factors(const DiagonalInverse& M) { return M.inverse_.data(); }

  [[nodiscard]] bool is_l1() const { return divisor_ == Divisor::row_norm; }
  [[nodiscard]] const char* name() const { return is_l1() ? "L1Jacobi" : "Jacobi"; }
  [[nodiscard]] double default_damping() const { return is_l1() ? 1 : 2.0 / 3; }

  void write_correction(RealOf<T> damping, In b, Out x) const {
    Ops::correct(name(), damping, inverse_.data(), b, 0, x);
  }
  void add_correction(RealOf<T> damping, In r, Out x) const {
    Ops::correct(name(), damping, inverse_.data(), r, 1, x);
  }

  Divisor divisor_;
  Vector<T, Space> inverse_;
};

}  // namespace detail

/// M = diag(A). A solver fuses it into its vector updates, at almost no cost. As a smoother it is
/// damped by 2/3, and diverges if an eigenvalue of diag(A)^-1 A exceeds 2 / damping.
template <Value T, ExecutionSpace Space>
class Jacobi : public detail::DiagonalInverse<T, Space> {
 public:
  template <detail::AnyMatrix Matrix>
  explicit Jacobi(const Matrix& A) : Jacobi::DiagonalInverse(A, detail::Divisor::diagonal) {}
};

/// M = the 1-norms of A's rows, each with the sign of its diagonal entry (Baker, Falgout, Kolev and
/// Yang, 2011). As a smoother it converges for every Hermitian definite A, with no damping.
template <Value T, ExecutionSpace Space>
class L1Jacobi : public detail::DiagonalInverse<T, Space> {
 public:
  template <detail::AnyMatrix Matrix>
  explicit L1Jacobi(const Matrix& A) : L1Jacobi::DiagonalInverse(A, detail::Divisor::row_norm) {}
};

template <detail::AnyMatrix Matrix>
Jacobi(const Matrix&) -> Jacobi<typename Matrix::value_type, typename Matrix::space_type>;
template <detail::AnyMatrix Matrix>
L1Jacobi(const Matrix&) -> L1Jacobi<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
