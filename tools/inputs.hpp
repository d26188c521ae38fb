// The matrix and vectors that a request names, in the types that suit them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>

#include <weft/weft.hpp>

#include "command.hpp"
#include "problems.hpp"

namespace command {

using Complex = weft::Complex<double>;

template <class T, class Index, class Offset>
using HostMatrix = weft::CsrMatrix<T, weft::Serial, Index, Offset>;

using AnyMatrix = std::variant<
    HostMatrix<double, std::int32_t, std::int32_t>, HostMatrix<double, std::int32_t, std::int64_t>,
    HostMatrix<double, std::int64_t, std::int64_t>, HostMatrix<Complex, std::int32_t, std::int32_t>,
    HostMatrix<Complex, std::int32_t, std::int64_t>,
    HostMatrix<Complex, std::int64_t, std::int64_t>>;

/// A vector from an option's file, or its default.
class VectorInput {
 public:
  VectorInput() = default;
  VectorInput(const std::string& path, const weft::ReadOptions& limits);

  [[nodiscard]] bool is_given() const { return file_.has_value(); }
  [[nodiscard]] bool is_complex() const;

  /// Reads the file, which must hold `size` elements; or with none, repeats `otherwise`.
  template <class T, class Space>
  [[nodiscard]] weft::Vector<T, Space> load(Space space, std::int64_t size, T otherwise) {
    if (!file_) {
      weft::Vector<T, Space> x(space, size, weft::uninitialized);
      weft::fill(x, otherwise);
      return x;
    }
    const auto x = weft::read_matrix_market_vector<T>(std::move(*file_));
    check_size(x.size(), size);
    return weft::copy_to(space, x);
  }

  /// The same for a file that may hold several vectors, one in each column. There must be `count`
  /// of them, if that is given. With no file they are zero.
  template <class T>
  [[nodiscard]] weft::DenseMatrix<T, weft::Serial> load_columns(std::int64_t size,
                                                                std::optional<std::int64_t> count);

 private:
  void check_size(std::int64_t found, std::int64_t needed) const;

  std::string path_;
  std::optional<weft::MatrixMarketFile> file_;
};

/// A further matrix from an option's file.
class MatrixInput {
 public:
  MatrixInput() = default;
  MatrixInput(const std::string& path, const weft::ReadOptions& limits);

  [[nodiscard]] bool is_given() const { return file_.has_value(); }
  [[nodiscard]] bool is_complex() const;

  /// Refuses a file's rows and columns by returning the cause.
  using ShapeCheck = std::function<std::string(std::int64_t, std::int64_t)>;

  template <class T>
  [[nodiscard]] weft::CsrMatrix<T, weft::Serial> load_sparse(const ShapeCheck& check);
  template <class T>
  [[nodiscard]] weft::DenseMatrix<T, weft::Serial> load(const ShapeCheck& check) {
    const auto read = load_sparse<T>(check);
    return weft::convert<weft::DenseMatrix>(read, {.max_slots = read.rows() * read.cols()});
  }

 private:
  std::string path_;
  std::optional<weft::MatrixMarketFile> file_;
};

/// The rigid body modes of `--coordinates`, or none.
[[nodiscard]] weft::DenseMatrix<double, weft::Serial> modes_for(const Request& request,
                                                                MatrixInput& file,
                                                                std::int64_t unknowns);

/// Opens everything first, so that a wrong name is found before a long read, and so that a complex
/// vector can make the matrix complex too.
class Inputs {
 public:
  explicit Inputs(const Request& request);

  /// A generated problem describes itself as a real, general file would.
  [[nodiscard]] const weft::MatrixMarketHeader& header() const { return header_; }
  [[nodiscard]] bool is_generated() const {
    return std::holds_alternative<problems::Problem>(source_);
  }

  void require_square(const std::string& subcommand, const char* otherwise = "") const;

  /// Loads the matrix, with the narrowest indices that are sure to hold it. It checks that the
  /// subcommand's `vectors` will fit in memory beside it. Call it once.
  [[nodiscard]] AnyMatrix load_matrix(int vectors);

  VectorInput x;
  VectorInput rhs;
  MatrixInput mass;
  MatrixInput coordinates;
  MatrixInput null_space;

 private:
  template <class T>
  AnyMatrix load_as();
  template <class T, class Index, class Offset>
  AnyMatrix load_as();

  const Request& request_;
  std::variant<std::monostate, problems::Problem, weft::MatrixMarketFile> source_;
  weft::MatrixMarketHeader header_;
};

template <class Matrix>
[[nodiscard]] std::int64_t csr_bytes(const Matrix& A) {
  constexpr std::int64_t per_row = sizeof(typename Matrix::offset_type);
  constexpr std::int64_t per_entry =
      sizeof(typename Matrix::index_type) + sizeof(typename Matrix::value_type);
  return (A.rows() + 1) * per_row + A.entries() * per_entry;
}

/// A report that starts with the matrix's name and size.
[[nodiscard]] Report describe(const Request& request, const AnyMatrix& matrix);

}  // namespace command
