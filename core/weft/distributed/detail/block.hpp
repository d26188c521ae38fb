// A rank's rows as an ordinary CSR matrix, on which the undistributed operations run. Other ranks'
// rows that those need come through host memory, while its own entries stay on its space.
#pragma once

#include <cstdint>

#include <weft/distributed/detail/numbering.hpp>
#include <weft/sparse/csr_matrix.hpp>
#include <weft/sparse/detail/any_csr.hpp>

namespace weft::detail::distributed {

template <class T, class Space>
struct Block {
  Numbering columns;
  CsrMatrix<T, Space> csr;

  /// Copies rows with global columns.
  static Block of(const char* op, const Ranges& range, const AnyCsr<T, Space>& rows);

  [[nodiscard]] CsrMatrix<T, Space, std::int64_t> with_global_columns() const;
  /// The same under a numbering that has all its columns.
  [[nodiscard]] Block renumbered(Numbering wider) const;
  /// The entries in the rank's own columns, with sorted rows.
  [[nodiscard]] CsrMatrix<T, Space> diagonal_block() const;

  /// For a square matrix. Duplicates are added.
  [[nodiscard]] Vector<T, Space> diagonal() const;

  // The rest are collective.

  /// With a row for each of `rows`: its own, between those of the ghosts.
  [[nodiscard]] Block with_rows(const Numbering& rows) const;
  /// The same as a square matrix, with empty rows for its other columns.
  [[nodiscard]] Block square_with_rows(const Numbering& rows) const;
  /// This rank's rows of the transpose.
  [[nodiscard]] Block transposed(const Ranges& rows, bool conjugate) const;
  [[nodiscard]] Block times(const Block& right) const;
};

}  // namespace weft::detail::distributed
