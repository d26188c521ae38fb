#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <weft/dense/detail/columns.hpp>
#include <weft/multigrid/detail/hierarchy.hpp>
#include <weft/multigrid/options.hpp>
#include <weft/precond/detail/common.hpp>
#include <weft/sparse/detail/owned_csr.hpp>

namespace weft {

/// Algebraic multigrid by smoothed aggregation, as a preconditioner for discretised PDEs. It is
/// built wholly on A's space, has the same bits on every space, and keeps no reference to A.
///
///     weft::Multigrid M(A);
///     weft::cg(A, b, x, M);
///
/// Making it allocates and waits. It throws PivotError for a row whose diagonal is zero or that
/// isn't finite, DimensionError if sizes disagree, ArgumentError for an option out of range or a
/// near null space that isn't finite, and LimitError for 2^31 rows or over 64 such vectors. It is
/// move-only.
template <Value T, ExecutionSpace Space>
class Multigrid {
  using Modes = DenseMatrix<detail::Double<T>, Space>;

 public:
  using value_type = T;
  using space_type = Space;
  static constexpr detail::OperatorTraits traits{};

  template <MatrixLike Matrix>
  explicit Multigrid(const Matrix& A, const MultigridOptions& options = {})
      : space_(A.space()),
        rows_(A.rows()),
        hierarchy_(build(A, Modes(space_, {rows_, 0}), options)) {}

  /// `near_null_space` is a vector, or a dense matrix with one in each column, on any space. The
  /// coarse levels represent these exactly, so they should be what A nearly maps to zero.
  template <MatrixLike Matrix, detail::FewVectors Vectors>
  Multigrid(const Matrix& A, const Vectors& near_null_space, const MultigridOptions& options = {})
      : space_(A.space()),
        rows_(A.rows()),
        hierarchy_(
            build(A, detail::as_columns<detail::Double<T>>(space_, near_null_space), options)) {}

  [[nodiscard]] Space space() const noexcept { return space_; }
  [[nodiscard]] std::int64_t rows() const noexcept { return hierarchy_ ? rows_ : 0; }
  [[nodiscard]] std::int64_t cols() const noexcept { return rows(); }

  /// Takes new values on the same pattern. It keeps the aggregates and all patterns, and computes
  /// every level's values afresh. Allocates and waits, and a CUDA graph that holds this must then
  /// be captured again. It throws as the constructor does, and StructureError for another pattern.
  template <MatrixLike Matrix>
  void update_values(const Matrix& A) {
    detail::check_update(op, *this, A);
    detail::on_csr(A, [&](const detail::AnyCsr<T, Space>& csr) {
      if (hierarchy_) hierarchy_->update_values(csr);
      return true;
    });
  }

  /// z = M^-1 r by one V-cycle, queued on z's space. z may be r. It neither allocates nor waits. It
  /// writes vectors of its own, so it serves one thread and stream at a time.
  void operator()(VectorView<const T, Space> r, VectorView<T, Space> z) {
    detail::check_applied(op, *this, r, z);
    if (rows() > 0) hierarchy_->apply(r, z);
  }

  /// The levels, their memory and the set-up time. Print it for a table. Waits.
  [[nodiscard]] MultigridDescription describe() const {
    return hierarchy_ ? hierarchy_->describe() : MultigridDescription{};
  }

 private:
  static constexpr const char* op = "Multigrid";

  friend void apply_to_columns(Multigrid& M, const detail::ColumnPairs<T>& columns) {
    M.hierarchy_->apply(columns);
  }

  template <class Matrix>
  static auto build(const Matrix& A, Modes modes, const MultigridOptions& options) {
    detail::assert_same_type<T, detail::ValueOf<Matrix>>();
    detail::check_square(op, A);
    detail::check_options(op, options, A.rows());
    if (modes.rows() != A.rows()) {
      detail::fail<DimensionError>(op, ": A has ", A.rows(), " rows, but the near null space has ",
                                   modes.rows());
    }
    return detail::on_csr(A, [&](const detail::AnyCsr<T, Space>& csr) {
      return detail::MultigridOps<T, Space>::build(csr, std::move(modes), options);
    });
  }

  Space space_;
  std::int64_t rows_;
  std::unique_ptr<detail::Hierarchy<T, Space>> hierarchy_;
};

template <MatrixLike Matrix>
Multigrid(const Matrix&, const MultigridOptions& = {})
    -> Multigrid<typename Matrix::value_type, typename Matrix::space_type>;
template <MatrixLike Matrix, detail::FewVectors Vectors>
Multigrid(const Matrix&, const Vectors&, const MultigridOptions& = {})
    -> Multigrid<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
