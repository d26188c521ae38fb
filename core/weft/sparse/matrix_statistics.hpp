// Statistics of a matrix's sparsity pattern. Each call takes any format, runs on its space,
// allocates, and waits. Stored zeros count as entries.
#pragma once

#include <cstdint>

#include <weft/sparse/detail/patterns.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

/// A summary of a set of counts. For an empty set, every field is 0.
struct Distribution {
  std::int64_t min = 0;
  std::int64_t max = 0;
  double mean = 0;
  double deviation = 0;  ///< the population standard deviation
};

/// Describes the matrix after its duplicates are added up. A matrix that isn't square has none of
/// the symmetries.
struct MatrixStatistics {
  std::int64_t entries = 0;
  std::int64_t duplicates = 0;  ///< how many entries are stored beyond `entries`
  std::int64_t empty_rows = 0;
  Distribution per_row;
  std::int64_t diagonals = 0;  ///< how many have an entry
  Distribution per_diagonal;   ///< over the diagonals that have an entry
  std::int64_t lower_bandwidth = 0;
  std::int64_t upper_bandwidth = 0;
  bool symmetric_pattern = false;
  bool symmetric = false;  ///< exactly, with a missing entry as zero
  bool hermitian = false;
};

/// The diagonals that have an entry, from the lowest.
template <ExecutionSpace Space>
struct Diagonals {
  Vector<std::int64_t, Space> offsets;  ///< the column minus the row
  Vector<std::int64_t, Space> entries;
};

namespace detail {

template <class Space>
struct DiagonalCountOps {
  static Diagonals<Space> diagonals(const char* op, const AnyPattern<Space>& A);
};

template <class T, class Space>
struct MatrixStatisticsOps {
  static MatrixStatistics gather(const char* op, const AnyCsr<T, Space>& A);
};

}  // namespace detail

template <MatrixLike Matrix>
[[nodiscard]] MatrixStatistics statistics(const Matrix& A) {
  return detail::on_csr(A, [](const detail::AnyCsrOf<Matrix>& csr) {
    return detail::MatrixStatisticsOps<detail::ValueOf<Matrix>, detail::SpaceOf<Matrix>>::gather(
        "statistics", csr);
  });
}

/// How many entries each row stores, duplicates included.
template <MatrixLike Matrix>
[[nodiscard]] Vector<std::int64_t, detail::SpaceOf<Matrix>> entries_per_row(const Matrix& A) {
  return detail::on_csr(A, [](const detail::AnyCsrOf<Matrix>& csr) {
    return detail::PatternOps<detail::SpaceOf<Matrix>>::row_lengths("entries_per_row", csr);
  });
}

/// How many entries each diagonal stores, duplicates included.
template <MatrixLike Matrix>
[[nodiscard]] Diagonals<detail::SpaceOf<Matrix>> entries_per_diagonal(const Matrix& A) {
  return detail::on_csr(A, [](const detail::AnyCsrOf<Matrix>& csr) {
    return detail::DiagonalCountOps<detail::SpaceOf<Matrix>>::diagonals("entries_per_diagonal",
                                                                        csr);
  });
}

}  // namespace weft
