#pragma once

#include <cstdint>
#include <utility>

#include <weft/dense/vector.hpp>
#include <weft/precond/detail/checks.hpp>
#include <weft/precond/jacobi.hpp>
#include <weft/tuned/tuned_matrix.hpp>

namespace weft {

struct ChebyshevOptions {
  std::int64_t degree = 3;  ///< of the polynomial, and so the products that it takes
  /// A bound on the eigenvalues of diag(A)^-1 A. With 0 it is 1.1 times a Lanczos estimate.
  double largest_eigenvalue = 0;
  double ratio = 30;  ///< The polynomial damps the eigenvalues down to that bound over this.
};

namespace detail {

void check_options(const char* op, const ChebyshevOptions& options);

template <class T, class Space>
struct ChebyshevState {
  TunedMatrix<T, Space> A;
  Vector<T, Space> inverse;  // of the diagonal
  Vector<T, Space> product;
  Vector<T, Space> other;  // of the last two iterates
  ChebyshevOptions options;
  double largest;
};

template <class T, class Space>
struct ChebyshevOps {
  static double bound(const char* op, const AnyCsr<T, Space>& A, const Vector<T, Space>& inverse,
                      const ChebyshevOptions& options);
  static void apply(const char* op, ChebyshevState<T, Space>& state, VectorView<const T, Space> r,
                    VectorView<T, Space> z);
};

}  // namespace detail

/// M^-1 = a Chebyshev polynomial in diag(A)^-1 A, for a Hermitian definite A. It trades a solver's
/// sums for products, and keeps a tuned copy of A for them. Making it and `update_values` allocate
/// and wait. They throw as those of `Jacobi` and `TunedMatrix` do, and ArgumentError for an option
/// out of range or an A that is plainly not definite.
template <Value T, ExecutionSpace Space>
class Chebyshev : public detail::BuiltIn {
 public:
  using value_type = T;
  using space_type = Space;

  template <MatrixLike Matrix>
  explicit Chebyshev(const Matrix& A, const ChebyshevOptions& options = {})
      : state_(build(A, options)) {}

  /// Takes new values on the same pattern, and estimates afresh, which outdates a captured graph.
  template <MatrixLike Matrix>
  void update_values(const Matrix& A) {
    detail::check_update(op, *this, A);
    const auto inverse = detail::inverse_diagonal(op, A);
    const double largest = bound(A, inverse, state_.options);
    state_.A.update_values(A);
    detail::overwrite(inverse, state_.inverse);
    state_.largest = largest;
  }

  [[nodiscard]] Space space() const noexcept { return state_.inverse.space(); }
  [[nodiscard]] std::int64_t rows() const noexcept { return state_.inverse.size(); }
  [[nodiscard]] std::int64_t cols() const noexcept { return rows(); }
  /// The bound that is in use.
  [[nodiscard]] double largest_eigenvalue() const noexcept { return state_.largest; }

  /// z = M^-1 r, queued on z's space. They must not overlap. It writes vectors of its own, so it
  /// serves one thread and stream at a time.
  void operator()(VectorView<const T, Space> r, VectorView<T, Space> z) {
    detail::check_applied(op, *this, r, z);
    detail::check_disjoint(op, "r", detail::footprint(r), "z", detail::footprint(z));
    Ops::apply(op, state_, r, z);
  }

 private:
  using Ops = detail::ChebyshevOps<T, Space>;
  static constexpr const char* op = "Chebyshev";

  template <class Matrix>
  static double bound(const Matrix& A, const Vector<T, Space>& inverse,
                      const ChebyshevOptions& options) {
    return detail::on_csr(A, [&](const detail::AnyCsr<T, Space>& csr) {
      return Ops::bound(op, csr, inverse, options);
    });
  }

  template <class Matrix>
  static detail::ChebyshevState<T, Space> build(const Matrix& A, const ChebyshevOptions& options) {
    detail::check_options(op, options);
    auto inverse = detail::inverse_diagonal(op, A);
    Vector<T, Space> product(A.space(), A.rows(), uninitialized);
    Vector<T, Space> other(A.space(), A.rows(), uninitialized);
    const double largest = bound(A, inverse, options);
    return {tune(A), std::move(inverse), std::move(product), std::move(other), options, largest};
  }

  detail::ChebyshevState<T, Space> state_;
};

template <MatrixLike Matrix>
Chebyshev(const Matrix&, const ChebyshevOptions& = {})
    -> Chebyshev<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
