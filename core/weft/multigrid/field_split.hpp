#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <weft/multigrid/options.hpp>
#include <weft/precond/detail/inverse.hpp>
#include <weft/sparse/structure.hpp>

namespace weft {

struct FieldSplitOptions {
  /// M = [F G; 0 S], for `gmres` or `bicgstab`. Otherwise M = diag(F, -S), which is Hermitian and
  /// definite if F and -S are, as `minres` needs, and takes about twice the iterations.
  bool triangular = true;
  MultigridOptions multigrid = {};  ///< of F
};

namespace detail {

template <class T, class Space>
struct FieldSplitOps {
  static std::unique_ptr<Inverse<T, Space>> build(const AnyCsr<T, Space>& A,
                                                  std::optional<Selection> second,
                                                  const AnyCsr<T, Space>* schur,
                                                  const FieldSplitOptions& options);
};

/// The rows of a field: a vector of indices, or a `Slice`.
template <class S>
concept FieldRows = VectorLike<const S> || std::same_as<S, Slice>;

}  // namespace detail

/// A block preconditioner for a saddle point A = [F G; H C], as of Stokes or Darcy flow. The two
/// fields' rows may be mixed in any order. A multigrid cycle stands for the inverse of F, and
/// another, or a diagonal, for that of the Schur complement S = C - H F^-1 G.
///
///     weft::gmres(A, b, x, weft::FieldSplit(A));
///     weft::gmres(A, b, x, weft::FieldSplit(A, pressure_mass));
///
/// - `second` lists the second field's rows. By default they are those whose diagonal entry is
///   zero, or has the less common sign.
/// - `schur` is a matrix that is close to S or to -S, in the order of those rows. By default it is
///   C - H diag(F)^-1 G, or its diagonal alone if F's rows mostly sum to zero, as a Laplacian's do.
///
/// It has the members and the errors of `Multigrid`, but for `describe`, and throws ArgumentError
/// if a field is empty. `update_values` keeps the fields and `schur`, and builds the rest afresh.
template <Value T, ExecutionSpace Space>
class FieldSplit : public detail::InverseOwner<T, Space> {
  using Csr = detail::AnyCsr<T, Space>;
  using Ops = detail::FieldSplitOps<T, Space>;
  using Rows = std::optional<detail::Selection>;

 public:
  // The fields have units of their own, and one may dwarf the other.
  static constexpr detail::OperatorTraits traits{.hides_errors = true};

  template <MatrixLike Matrix>
  explicit FieldSplit(const Matrix& A, const FieldSplitOptions& options = {})
      : FieldSplit(A, Rows(), nullptr, options) {}

  template <MatrixLike Matrix, MatrixLike Schur>
  FieldSplit(const Matrix& A, const Schur& schur, const FieldSplitOptions& options = {})
      : FieldSplit(A, Rows(), &schur, options) {}

  template <MatrixLike Matrix, detail::FieldRows Second>
  FieldSplit(const Matrix& A, const Second& second, const FieldSplitOptions& options = {})
      : FieldSplit(A, rows_of(A, second), nullptr, options) {}

  template <MatrixLike Matrix, detail::FieldRows Second, MatrixLike Schur>
  FieldSplit(const Matrix& A, const Second& second, const Schur& schur,
             const FieldSplitOptions& options = {})
      : FieldSplit(A, rows_of(A, second), &schur, options) {}

 private:
  static constexpr const char* op = "FieldSplit";

  template <class Matrix, class Second>
  static Rows rows_of(const Matrix& A, const Second& second) {
    return detail::selection_of(op, "second field", second, A.space(), A.rows());
  }

  /// `schur` is a pointer, or `nullptr`.
  template <class Matrix, class Pointer>
  FieldSplit(const Matrix& A, Rows second, Pointer schur, const FieldSplitOptions& options)
      : FieldSplit::InverseOwner(op, A, [&](const Csr& csr) {
          if constexpr (std::is_null_pointer_v<Pointer>) {
            return Ops::build(csr, second, schur, options);
          } else {
            detail::assert_same_type<T, detail::ValueOf<decltype(*schur)>>();
            detail::check_same_device(op, "A", A.space(), "schur", schur->space());
            return detail::on_csr(
                *schur, [&](const Csr& S) { return Ops::build(csr, second, &S, options); });
          }
        }) {}
};

template <MatrixLike Matrix, class... More>
FieldSplit(const Matrix&, const More&...)
    -> FieldSplit<typename Matrix::value_type, typename Matrix::space_type>;
template <MatrixLike Matrix>
FieldSplit(const Matrix&, const FieldSplitOptions&)
    -> FieldSplit<typename Matrix::value_type, typename Matrix::space_type>;
template <MatrixLike Matrix, class Part>
FieldSplit(const Matrix&, const Part&, const FieldSplitOptions&)
    -> FieldSplit<typename Matrix::value_type, typename Matrix::space_type>;
template <MatrixLike Matrix, class Second, class Schur>
FieldSplit(const Matrix&, const Second&, const Schur&, const FieldSplitOptions&)
    -> FieldSplit<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
