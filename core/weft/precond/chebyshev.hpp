#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <weft/dense/vector.hpp>
#include <weft/distributed/detail/split_matrix.hpp>
#include <weft/precond/detail/common.hpp>
#include <weft/precond/jacobi.hpp>
#include <weft/sparse/detail/erased_csr.hpp>
#include <weft/tuned/tuned_matrix.hpp>

namespace weft {

struct ChebyshevOptions {
  std::int64_t degree = 3;  ///< of the polynomial: the products with A in one application
  /// A bound on the eigenvalues of diag(A)^-1 A. With 0 it is 1.1 times a Lanczos estimate.
  double largest_eigenvalue = 0;
  double ratio = 30;  ///< The polynomial damps the eigenvalues in [largest / `ratio`, largest].
};

namespace detail {

void check_options(const char* op, const ChebyshevOptions& options);

template <class T, class Space>
struct ChebyshevState {
  Vector<T, Space> inverse;  // of the diagonal
  Vector<T, Space> product;
  Vector<T, Space> other;  // the recurrence alternates between this and x
  ChebyshevOptions options;
  double largest;
};

template <class T, class Space>
struct ChebyshevOps {
  using Multiply = FunctionRef<void(VectorView<const T, Space> x, VectorView<T, Space> y)>;

  /// `ranks` is null for one process.
  static double bound(const char* op, Multiply multiply, const distributed::Ranges* ranks,
                      const Vector<T, Space>& inverse, const ChebyshevOptions& options);
  /// One sweep.
  static void sweep(const char* op, ChebyshevState<T, Space>& state, Multiply multiply,
                    VectorView<const T, Space> b, VectorView<T, Space> x, bool from_zero);
};

}  // namespace detail

/// A Chebyshev polynomial in diag(A)^-1 A as a smoother, for a Hermitian definite A. A sweep takes
/// `degree` products from zero, and otherwise one more. It keeps three vectors, and no matrix.
/// Making it and `update_values` allocate and wait. They throw as those of `Jacobi` do, and
/// ArgumentError for an option out of range or an A that is plainly not definite.
template <Value T, ExecutionSpace Space>
class ChebyshevSmoother {
 public:
  using value_type = T;
  using space_type = Space;

  template <MatrixLike Matrix>
  explicit ChebyshevSmoother(const Matrix& A, const ChebyshevOptions& options = {})
      : state_(build(A, options)) {}

  /// Takes new values, and estimates the bound afresh. A CUDA graph must then be captured again.
  template <MatrixLike Matrix>
  void update_values(const Matrix& A) {
    update_values(A, [] {});
  }

  [[nodiscard]] Space space() const noexcept { return state_.inverse.space(); }
  [[nodiscard]] std::int64_t rows() const noexcept { return state_.inverse.size(); }
  [[nodiscard]] std::int64_t cols() const noexcept { return rows(); }
  /// The bound that is in use.
  [[nodiscard]] double largest_eigenvalue() const noexcept { return state_.largest; }

  /// Improves x, as smoother.hpp says. The polynomial has its own factors, so it takes no damping.
  template <class Matrix>
  void smooth(Matrix&& A, VectorView<const T, Space> b, VectorView<T, Space> x,
              const SmoothOptions& options = {}) {
    detail::check_smoothed(op, *this, A, b, x, options);
    if (options.damping.value_or(1) != 1)
      detail::fail<ArgumentError>(op, ": it takes no damping; set its degree or ratio instead");
    const auto product = [&](VectorView<const T, Space> in, VectorView<T, Space> out) {
      detail::apply_operator(A, in, out);
    };
    for (std::int64_t k = 0; k < options.sweeps; ++k)
      Ops::sweep(op, state_, product, b, x, k == 0 && options.from_zero);
  }

 protected:
  static constexpr const char* op = "Chebyshev";

  /// Collective. Only `Chebyshev` takes a distributed matrix.
  template <DistributedMatrixLike Matrix>
  ChebyshevSmoother(const Matrix& A, const ChebyshevOptions& options)
      : state_(together(&A.partition(), [&] { return build(A, options); })) {}

  /// Calls `last()` after all else that may throw, and before anything is changed.
  template <class Matrix, class Last>
  void update_values(const Matrix& A, const Last& last) {
    detail::check_update(op, *this, A);
    const auto inverse = detail::inverse_diagonal(op, A);
    const double largest = bound(A, inverse, state_.options);
    last();
    detail::overwrite(inverse, state_.inverse);
    state_.largest = largest;
  }

 private:
  using Ops = detail::ChebyshevOps<T, Space>;

  using In = VectorView<const T, Space>;
  using Out = VectorView<T, Space>;

  template <MatrixLike Matrix>
  static double bound(const Matrix& A, const Vector<T, Space>& inverse,
                      const ChebyshevOptions& options) {
    return detail::on_csr(A, [&](const detail::AnyCsr<T, Space>& csr) {
      const auto multiply = [&](In x, Out y) { spmv(detail::ErasedCsr<T, Space>{csr}, x, y); };
      return Ops::bound(op, multiply, nullptr, inverse, options);
    });
  }

  template <DistributedMatrixLike Matrix>
  static double bound(const Matrix& A, const Vector<T, Space>& inverse,
                      const ChebyshevOptions& options) {
    require_same(communicator_of(A.partition()), op,
                 {{"the degree", static_cast<double>(options.degree)},
                  {"the largest eigenvalue", options.largest_eigenvalue},
                  {"the ratio", options.ratio}});
    const auto multiply = [&](In x, Out y) { spmv(rank_matrix(A).product(), x, y); };
    return Ops::bound(op, multiply, &A.partition(), inverse, options);
  }

  template <class Matrix>
  static detail::ChebyshevState<T, Space> build(const Matrix& A, const ChebyshevOptions& options) {
    detail::check_options(op, options);
    auto inverse = detail::inverse_diagonal(op, A);
    Vector<T, Space> product(A.space(), inverse.size(), uninitialized);
    Vector<T, Space> other(A.space(), inverse.size(), uninitialized);
    const double largest = bound(A, inverse, options);
    return {std::move(inverse), std::move(product), std::move(other), options, largest};
  }

  detail::ChebyshevState<T, Space> state_;
};

/// The polynomial of `ChebyshevSmoother` as a preconditioner. It trades a solver's inner
/// products for products with A. It keeps a tuned copy of A for those, so it also throws as
/// `TunedMatrix` does. For a `DistributedMatrix`, all its calls are collective.
template <Value T, ExecutionSpace Space>
class Chebyshev : public ChebyshevSmoother<T, Space> {
  using Base = ChebyshevSmoother<T, Space>;

 public:
  static constexpr detail::OperatorTraits traits{};

  template <MatrixLike Matrix>
  explicit Chebyshev(const Matrix& A, const ChebyshevOptions& options = {})
      : Base(A, options), matrix_(tune(A)) {}

  template <DistributedMatrixLike Matrix>
  explicit Chebyshev(const Matrix& A, const ChebyshevOptions& options = {})
      : Base(A, options), spread_(together(&A.partition(), [&] {
          const auto& block = rank_matrix(A).block;
          return std::make_unique<Spread>(
              Spread{block.columns, fingerprint_of(block.csr), {block.csr, block.columns, {}}});
        })) {}

  /// The same, on the pattern of the first matrix.
  template <MatrixLike Matrix>
  void update_values(const Matrix& A) {
    Base::update_values(A, [&] { matrix_.update_values(A); });
  }
  template <DistributedMatrixLike Matrix>
  void update_values(const Matrix& A) {
    together(&A.partition(), [&] {
      const auto& block = rank_matrix(A).block;
      if (!spread_ || block.columns != spread_->columns ||
          fingerprint_of(block.csr) != spread_->fingerprint)
        detail::fail<StructureError>(Base::op, ": A's pattern differs from its first matrix's");
      Base::update_values(A, [&] { spread_->matrix.write_values(block.csr); });
    });
  }

  /// z = M^-1 r, queued on z's space. They must not overlap. It writes vectors of its own, so it
  /// serves one thread and stream at a time.
  void operator()(VectorView<const T, Space> r, VectorView<T, Space> z) {
    const auto check = [&] {
      detail::check_applied(Base::op, *this, r, z);
      detail::check_disjoint(Base::op, "r", detail::footprint(r), "z", detail::footprint(z));
    };
    if (!spread_) return check(), this->smooth(matrix_, r, z, {.from_zero = true});
    const auto& comm = communicator_of(spread_->columns.range());
    together(comm, check);
    comm.run(spread_->exchanges, [&] { this->smooth(spread_->matrix, r, z, {.from_zero = true}); });
  }

 private:
  struct Spread {
    detail::distributed::Numbering columns;
    std::uint64_t fingerprint;
    detail::distributed::SplitMatrix<T, Space> matrix;
    detail::distributed::ExchangeSequence exchanges = {};
  };

  static std::uint64_t fingerprint_of(const detail::AnyCsr<T, Space>& A) {
    return detail::PatternOps<Space>::fingerprint(Base::op, A);
  }

  TunedMatrix<T, Space> matrix_;
  std::unique_ptr<Spread> spread_;  // in its place, for a distributed matrix
};

template <MatrixLike Matrix>
ChebyshevSmoother(const Matrix&, const ChebyshevOptions& = {})
    -> ChebyshevSmoother<typename Matrix::value_type, typename Matrix::space_type>;
template <detail::AnyMatrix Matrix>
Chebyshev(const Matrix&, const ChebyshevOptions& = {})
    -> Chebyshev<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
