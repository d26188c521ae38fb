// Writes a matrix or a vector as Matrix Market.
#include <charconv>
#include <cstdint>
#include <string>

#include <weft/io/detail/pieces.hpp>
#include <weft/io/matrix_market.hpp>

#include "instantiate.hpp"
#include "output_file.hpp"

namespace weft::detail {
namespace {

/// Writes lines of numbers, each in the fewest digits that give its bits back.
class Writer {
 public:
  Writer(const Path& path, const char* format, bool is_complex) : file_(path.name()) {
    file_.write(
        message("%%MatrixMarket matrix ", format, is_complex ? " complex" : " real", " general\n"));
  }

  template <class... Numbers>
  void line(Numbers... numbers) {
    (put(numbers), ...);
    buffer_[size_ - 1] = '\n';
    if (size_ > buffer_.size() - longest_line) flush();
  }

  void commit() {
    flush();
    file_.commit();
  }

 private:
  static constexpr std::size_t longest_line = 128;

  template <class Number>
  void put(Number number) {
    char* const first = buffer_.data();
    char* const last = std::to_chars(first + size_, first + buffer_.size(), number).ptr;
    size_ = static_cast<std::size_t>(last - first);
    buffer_[size_++] = ' ';
  }
  template <class Real>
  void put(Complex<Real> z) {
    put(z.real());
    put(z.imag());
  }

  void flush() { file_.write({buffer_.data(), std::exchange(size_, 0)}); }

  std::string buffer_ = std::string(std::size_t{1} << 16, '\0');
  std::size_t size_ = 0;
  io::OutputFile file_;
};

}  // namespace

template <class T, class Index, class Offset>
void MatrixFileOps<T, Index, Offset>::write(const Path& path,
                                            CsrView<const T, Serial, Index, Offset> A) {
  Writer writer(path, "coordinate", ComplexValue<T>);
  writer.line(A.rows(), A.cols(), A.entries());
  std::int64_t row = 0;
  for (std::int64_t k = 0; k < A.entries(); ++k) {
    while (k >= A.offsets()[row + 1]) ++row;
    writer.line(row + 1, std::int64_t{A.columns()[k]} + 1, A.values()[k]);
  }
  writer.commit();
}

template <class T>
void VectorFileOps<T>::write(const Path& path, VectorView<const T, Serial> x, std::int64_t rows,
                             std::int64_t cols) {
  Writer writer(path, "array", ComplexValue<T>);
  writer.line(rows, cols);
  for (std::int64_t i = 0; i < x.size(); ++i) writer.line(x[i]);
  writer.commit();
}

template <class T>
void PieceOps<T>::write(const Path& path, const MatrixMarketHeader& header,
                        FunctionRef<Piece()> next) {
  const bool is_array = header.format == MatrixMarketHeader::Format::array;
  Writer writer(path, to_string(header.format), ComplexValue<T>);
  is_array ? writer.line(header.rows, header.cols)
           : writer.line(header.rows, header.cols, header.entries);
  for (Piece piece = next(); !piece.empty(); piece = next()) {
    for (const auto& [row, column, value] : piece)
      is_array ? writer.line(value) : writer.line(row + 1, column + 1, value);
  }
  writer.commit();
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define WEFT_WRITE_MATRIX(T, Index, Offset)                         \
  template void MatrixFileOps<T, Index, Offset>::write(const Path&, \
                                                       CsrView<const T, Serial, Index, Offset>)
#define WEFT_WRITE(T)                                                                             \
  template void PieceOps<T>::write(const Path&, const MatrixMarketHeader&, FunctionRef<Piece()>); \
  WEFT_IO_FOR_INDEX_PAIRS(WEFT_WRITE_MATRIX, T);                                                  \
  template void VectorFileOps<T>::write(const Path&, VectorView<const T, Serial>, std::int64_t,   \
                                        std::int64_t)
// NOLINTEND(bugprone-macro-parentheses)
WEFT_IO_FOR_VALUES(WEFT_WRITE);

}  // namespace weft::detail
