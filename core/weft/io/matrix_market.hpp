// Matrix Market files. A path is a string or a `std::filesystem::path`, and "-" is standard input
// or output. A reader throws FileError for a file that is wrong or ambiguous, LimitError for one
// that passes its options or its index types, and OutOfMemoryError.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <weft/dense/array_ops.hpp>
#include <weft/dense/copy.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/vector.hpp>
#include <weft/io/limits.hpp>
#include <weft/io/path.hpp>
#include <weft/space/serial.hpp>
#include <weft/sparse/csr_matrix.hpp>
#include <weft/sparse/detail/any_csr.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

/// What a file says of itself, before its entries.
struct MatrixMarketHeader {
  /// `plain` is a bare column of numbers. It states no sizes, so they are 0 here.
  enum class Format : std::uint8_t { coordinate, array, plain };
  enum class Field : std::uint8_t { real, integer, complex, pattern };
  enum class Symmetry : std::uint8_t { general, symmetric, skew_symmetric, hermitian };

  Format format = Format::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;  ///< As listed. Mirroring a triangle at most doubles them.
};

/// The word that a banner uses.
[[nodiscard]] const char* to_string(MatrixMarketHeader::Format format) noexcept;
[[nodiscard]] const char* to_string(MatrixMarketHeader::Field field) noexcept;
[[nodiscard]] const char* to_string(MatrixMarketHeader::Symmetry symmetry) noexcept;

namespace detail {

namespace io {
struct Input;
}
struct MatrixMarketAccess;

}  // namespace detail

/// A file that has been read as far as its header, so that the types to read the rest into can be
/// chosen, even from a pipe. Move it into `read_matrix_market` or `read_matrix_market_vector`.
class MatrixMarketFile {
 public:
  explicit MatrixMarketFile(const detail::Path& path, const ReadOptions& options = {});
  MatrixMarketFile(MatrixMarketFile&&) noexcept;
  MatrixMarketFile& operator=(MatrixMarketFile&&) noexcept;
  ~MatrixMarketFile();

  [[nodiscard]] MatrixMarketHeader header() const noexcept { return header_; }

 private:
  friend detail::MatrixMarketAccess;

  std::unique_ptr<detail::io::Input> input_;
  MatrixMarketHeader header_;
};

namespace detail {

template <class T, class Index, class Offset>
struct MatrixFileOps {
  static CsrMatrix<T, Serial, Index, Offset> read(MatrixMarketFile& file);
  static void write(const Path& path, CsrView<const T, Serial, Index, Offset> A);
};

template <class T>
struct VectorFileOps {
  static Vector<T, Serial> read(MatrixMarketFile& file);
  /// `x` holds the `cols` columns, one after another.
  static void write(const Path& path, VectorView<const T, Serial> x, std::int64_t rows,
                    std::int64_t cols);
};

}  // namespace detail

/// The matrix in a file: plain, gzip, or an archive such as the SuiteSparse collection's. Rows come
/// out sorted, duplicates are summed in the file's order, zeros are kept, and a stored triangle is
/// mirrored. A pattern's entries are ones. It parses on as many threads as OpenMP offers, which
/// changes no bit.
template <class T = double, class Index = std::int32_t, class Offset = Index>
[[nodiscard]] CsrMatrix<T, Serial, Index, Offset> read_matrix_market(MatrixMarketFile file) {
  return detail::MatrixFileOps<T, Index, Offset>::read(file);
}
template <class T = double, class Index = std::int32_t, class Offset = Index>
[[nodiscard]] CsrMatrix<T, Serial, Index, Offset> read_matrix_market(
    const detail::Path& path, const ReadOptions& options = {}) {
  return read_matrix_market<T, Index, Offset>(MatrixMarketFile(path, options));
}

/// The vector in a file: a matrix of one column or one row, or a bare column of numbers.
template <class T = double>
[[nodiscard]] Vector<T, Serial> read_matrix_market_vector(MatrixMarketFile file) {
  detail::assert_value_type<T>();
  return detail::VectorFileOps<T>::read(file);
}
template <class T = double>
[[nodiscard]] Vector<T, Serial> read_matrix_market_vector(const detail::Path& path,
                                                          const ReadOptions& options = {}) {
  return read_matrix_market_vector<T>(MatrixMarketFile(path, options));
}

/// Writes `A` as a general coordinate file, through gzip if the name ends in `.gz`. Every number
/// reads back with the same bits, but for a NaN's payload. An existing file is replaced whole or
/// not at all. Waits for A's space. Throws FileError, and StructureError for an invalid view.
template <MatrixLike Matrix>
void write_matrix_market(const detail::Path& path, const Matrix& A) {
  if constexpr (!CsrLike<const Matrix>) {
    detail::with_csr(A, [&](auto csr) { write_matrix_market(path, csr); });
  } else if constexpr (HostSpace<detail::SpaceOf<Matrix>>) {
    detail::validate_if_view(A);
    detail::MatrixFileOps<detail::ValueOf<Matrix>, typename Matrix::index_type,
                          typename Matrix::offset_type>::write(path, A.view().on(Serial{}));
  } else {
    write_matrix_market(path, copy_to(Serial{}, A));
  }
}

/// Writes `x` as an array of one column, in the same way.
template <VectorLike X>
void write_matrix_market(const detail::Path& path, const X& x) {
  detail::assert_value_type<detail::ValueOf<X>>();
  if constexpr (HostSpace<detail::SpaceOf<X>>) {
    detail::VectorFileOps<detail::ValueOf<X>>::write(path, detail::input(x).on(Serial{}), x.size(),
                                                     1);
  } else {
    write_matrix_market(path, copy_to(Serial{}, x));
  }
}

/// Writes a dense matrix as an array, in the same way.
template <DenseMatrixLike Matrix>
void write_matrix_market(const detail::Path& path, const Matrix& X) {
  detail::assert_value_type<detail::ValueOf<Matrix>>();
  const auto by_columns = copy_to(Serial{}, X, Layout::column_major);
  detail::VectorFileOps<detail::ValueOf<Matrix>>::write(path, by_columns.flat(), X.rows(),
                                                        X.cols());
}

}  // namespace weft
