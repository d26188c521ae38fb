#pragma once

#include <cstdint>

#include <weft/distributed/detail/rank_matrix.hpp>
#include <weft/sparse/detail/patterns.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

/// What `solve` knows of a square matrix when it chooses.
struct MatrixStudy {
  /// The first entry that differs from its mirror's conjugate by more than an assembly's rounding
  /// errors, counted from 0, or -1 if there is none.
  std::int64_t asymmetric_row = -1;
  std::int64_t asymmetric_column = -1;
  bool equals_transpose = true;  ///< likewise, without conjugation
  /// The rows whose diagonal entry has a positive real part, has a negative one, and is zero.
  std::int64_t positive_rows = 0;
  std::int64_t negative_rows = 0;
  std::int64_t zero_diagonal_rows = 0;
  std::int64_t balanced_rows = 0;  ///< whose sum is below 0.002 of their diagonal entry
  /// How far the other entries oppose the diagonal, from -1 to 1. It is 1 for an M-matrix.
  double opposition = 0;
  /// The most consecutive rows, up to 6, that nearly always have one pattern, as a node's do.
  std::int64_t block_size = 1;
  double elimination_steps = 0;  ///< an estimate of the work of ILU(0)

  [[nodiscard]] bool is_hermitian() const noexcept { return asymmetric_row < 0; }
};

namespace detail {

template <class T, class Space>
struct StudyOps {
  /// A is canonical.
  static MatrixStudy study(const AnyCsr<T, Space>& A);
  /// Collective.
  static MatrixStudy study_on_ranks(const distributed::Block<T, Space>& A);
};

}  // namespace detail

/// Runs on A's space, allocates, waits, and gives the same result on every space. Throws
/// DimensionError unless A is square.
template <MatrixLike Matrix>
[[nodiscard]] MatrixStudy study_matrix(const Matrix& A) {
  const char* op = "study_matrix";
  detail::check_square(op, A);
  return detail::on_csr(A, [&](const detail::AnyCsrOf<Matrix>& csr) {
    return detail::on_canonical(
        op, csr, detail::StudyOps<detail::ValueOf<Matrix>, detail::SpaceOf<Matrix>>::study);
  });
}

/// Collective. It has the same result on every rank and partition.
template <DistributedMatrixLike Matrix>
[[nodiscard]] MatrixStudy study_matrix(const Matrix& A) {
  using T = typename Matrix::value_type;
  using Space = typename Matrix::space_type;
  using Ops = detail::StudyOps<T, Space>;
  const char* op = "study_matrix";
  return together(&A.partition(), [&] {
    rank_matrix(A).check_square(op);
    const auto& block = rank_matrix(A).block;
    const detail::AnyCsr<T, Space> rows(block.csr);
    if (detail::PatternOps<Space>::is_canonical(op, rows)) return Ops::study_on_ranks(block);
    return Ops::study_on_ranks(
        {block.columns, detail::adopt<CsrMatrix<T, Space>>(op, canonical_copy(op, rows))});
  });
}

}  // namespace weft
