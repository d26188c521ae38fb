// How a matrix's entries lie. Each call takes any format, runs on its space, allocates, and waits.
// Stored zeros count as entries.
#pragma once

#include <cstdint>

#include <weft/sparse/detail/patterns.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

/// Of some counts. With none, all of it is 0.
struct Distribution {
  std::int64_t min = 0;
  std::int64_t max = 0;
  double mean = 0;
  double deviation = 0;  ///< the population's standard one
};

/// Of the matrix with its duplicates added. A matrix that isn't square has none of the symmetries.
struct MatrixStatistics {
  std::int64_t entries = 0;
  std::int64_t duplicates = 0;  ///< how many more are stored
  std::int64_t empty_rows = 0;
  Distribution per_row;
  std::int64_t diagonals = 0;  ///< those with an entry
  Distribution per_diagonal;   ///< over those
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
struct CensusOps {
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

/// The same for each diagonal.
template <MatrixLike Matrix>
[[nodiscard]] Diagonals<detail::SpaceOf<Matrix>> entries_per_diagonal(const Matrix& A) {
  return detail::on_csr(A, [](const detail::AnyCsrOf<Matrix>& csr) {
    return detail::CensusOps<detail::SpaceOf<Matrix>>::diagonals("entries_per_diagonal", csr);
  });
}

}  // namespace weft
