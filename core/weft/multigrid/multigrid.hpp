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
///
/// For a `DistributedMatrix` all calls but `describe` are collective and wait, and the hierarchy
/// and z have the bits of one process, whatever the partition. Vectors are this rank's rows.
template <Value T, ExecutionSpace Space>
class Multigrid {
  using Ops = detail::MultigridOps<T, Space>;
  using Modes = DenseMatrix<detail::Double<T>, Space>;

 public:
  using value_type = T;
  using space_type = Space;
  static constexpr detail::OperatorTraits traits{};

  template <detail::AnyMatrix Matrix>
  explicit Multigrid(const Matrix& A, const MultigridOptions& options = {}) : space_(A.space()) {
    build(A, options, [&] { return Modes(space_, {rows_, 0}); });
  }

  /// `near_null_space` is a vector, or a dense matrix with one in each column, on any space. The
  /// coarse levels represent these exactly, so they should be what A nearly maps to zero.
  template <detail::AnyMatrix Matrix, detail::FewVectors Vectors>
  Multigrid(const Matrix& A, const Vectors& near_null_space, const MultigridOptions& options = {})
      : space_(A.space()) {
    build(A, options,
          [&] { return detail::as_columns<detail::Double<T>>(space_, near_null_space); });
  }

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
      if (hierarchy_) hierarchy_->update_values(csr, nullptr);
      return true;
    });
  }
  template <DistributedMatrixLike Matrix>
  void update_values(const Matrix& A) {
    together(&A.partition(), [&] {
      detail::check_update(op, *this, A);
      const auto& [columns, csr] = rank_matrix(A).block;
      if (hierarchy_) hierarchy_->update_values(csr, &columns);
    });
  }

  /// z = M^-1 r by one V-cycle, queued on z's space. z may be r. It neither allocates nor waits. It
  /// writes vectors of its own, so it serves one thread and stream at a time.
  void operator()(VectorView<const T, Space> r, VectorView<T, Space> z) {
    const auto apply = [&] {
      detail::check_applied(op, *this, r, z);
      if (hierarchy_) hierarchy_->apply(r, z);
    };
    comm_ != nullptr ? up_to_a_round(*comm_, apply) : apply();
  }

  /// The levels, their memory and the set-up time. Print it for a table. Waits. Rows and entries
  /// count over all ranks, and bytes on this one.
  [[nodiscard]] MultigridDescription describe() const {
    return hierarchy_ ? hierarchy_->describe() : MultigridDescription{};
  }

 private:
  static constexpr const char* op = "Multigrid";

  friend void apply_to_columns(Multigrid& M, const detail::ColumnPairs<T>& columns) {
    M.hierarchy_->apply(columns);
  }

  [[nodiscard]] Modes checked(Modes modes) const {
    if (modes.rows() != rows_) {
      detail::fail<DimensionError>(op, ": A has ", rows_,
                                   comm_ != nullptr ? " rows on this rank" : " rows",
                                   ", but the near null space has ", modes.rows());
    }
    return modes;
  }

  template <MatrixLike Matrix, class MakeModes>
  void build(const Matrix& A, const MultigridOptions& options, const MakeModes& modes) {
    detail::assert_same_type<T, detail::ValueOf<Matrix>>();
    rows_ = A.rows();
    detail::check_square(op, A);
    detail::check_options(op, options, rows_);
    hierarchy_ = detail::on_csr(A, [&](const detail::AnyCsr<T, Space>& csr) {
      return Ops::build(csr, checked(modes()), options);
    });
  }

  template <DistributedMatrixLike Matrix, class MakeModes>
  void build(const Matrix& A, const MultigridOptions& options, const MakeModes& modes) {
    detail::assert_same_type<T, typename Matrix::value_type>();
    rows_ = A.partition().local_size();
    comm_ = &communicator_of(A.partition());
    hierarchy_ = together(*comm_, [&] {
      rank_matrix(A).check_square(op);
      detail::check_options(op, options, A.partition().size());
      return Ops::build(rank_matrix(A).block, checked(modes()), options);
    });
  }

  Space space_;
  std::int64_t rows_ = 0;
  const detail::distributed::Communicator* comm_ = nullptr;
  std::unique_ptr<detail::Hierarchy<T, Space>> hierarchy_;
};

template <detail::AnyMatrix Matrix>
Multigrid(const Matrix&, const MultigridOptions& = {})
    -> Multigrid<typename Matrix::value_type, typename Matrix::space_type>;
template <detail::AnyMatrix Matrix, detail::FewVectors Vectors>
Multigrid(const Matrix&, const Vectors&, const MultigridOptions& = {})
    -> Multigrid<typename Matrix::value_type, typename Matrix::space_type>;

}  // namespace weft
