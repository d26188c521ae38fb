// Reads a whole matrix or vector.
#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <weft/io/matrix_market.hpp>
#include <weft/view_of.hpp>

#include "assemble.hpp"
#include "diagonal.hpp"
#include "entries.hpp"
#include "header.hpp"
#include "instantiate.hpp"
#include "reading.hpp"

namespace weft::detail {

namespace io {
namespace {

template <class T, class Index>
ListedEntries<T, Index> read_listed(Input& input, DiagonalCheck& diagonal) {
  ListedEntries<T, Index> listed(input.layout.entries);
  std::int64_t count = 0;
  read_entries(input, types_of<T>.precision, diagonal, [&](std::span<const Entry> entries) {
    std::int64_t k = std::exchange(count, count + std::ssize(entries));
    std::int64_t last_row = k > 0 ? listed.rows[k - 1] : 0;
    std::int64_t off_diagonal = 0;
    bool is_by_row = true;
    for (const Entry& entry : entries) {
      listed.rows[k] = static_cast<Index>(entry.row);
      listed.columns[k] = static_cast<Index>(entry.column);
      listed.values[k++] = value_of<T>(entry);
      off_diagonal += entry.row != entry.column ? 1 : 0;
      is_by_row &= entry.row >= last_row;
      last_row = entry.row;
    }
    listed.off_diagonal += off_diagonal;
    listed.is_by_row &= is_by_row;
  });
  return listed;
}

template <class T, class Index, class Offset>
CsrMatrix<T, Serial, Index, Offset> read_matrix(Input& input) {
  check_matrix(input, types_of<T, Index, Offset>);
  DiagonalCheck diagonal(input);
  ListedEntries<T, Index> listed = read_listed<T, Index>(input, diagonal);
  const bool has_mirror = input.layout.symmetry != Header::Symmetry::general;
  const std::int64_t entries = listed.rows.size() + (has_mirror ? listed.off_diagonal : 0);
  check_offsets(input.lines, entries, types_of<T, Index, Offset>);
  auto A = Assembly<T, Index, Offset>::run(input.layout, std::move(listed), entries);
  diagonal.finish([&](std::int64_t row) {
    using std::abs;
    double largest = 0;
    for (Offset k = A.offsets()[row]; k < A.offsets()[row + 1]; ++k) {
      largest = std::max<double>(largest, abs(A.values()[k]));
    }
    return largest;
  });
  return A;
}

template <class T>
Vector<T, Serial> read_plain_column(Input& input, DiagonalCheck& diagonal) {
  std::vector<T> values;
  read_entries(input, types_of<T>.precision, diagonal, [&](std::span<const Entry> entries) {
    // While a std::vector grows, it holds three times its size.
    const std::int64_t size = std::ssize(values) + std::ssize(entries);
    check_memory(input.lines, bytes_of(size, 3 * sizeof(T)), message(size, " elements or more"));
    for (const Entry& entry : entries) values.push_back(value_of<T>(entry));
  });
  return copy_to(Serial{}, view_of(values));
}

template <class T>
Vector<T, Serial> read_vector(Input& input) {
  check_vector(input, types_of<T>);
  DiagonalCheck diagonal(input);
  if (input.layout.format == Header::Format::plain) return read_plain_column<T>(input, diagonal);
  const std::int64_t size = input.layout.rows * input.layout.cols;
  check_memory(input.lines, bytes_of(size, sizeof(T)), message(size, " elements"));
  Vector<T, Serial> x({}, size);
  read_entries(input, types_of<T>.precision, diagonal, [&](std::span<const Entry> entries) {
    for (const Entry& entry : entries) {
      add_element(x[entry.row + entry.column], value_of<T>(entry), entry.row, entry.column);
    }
  });
  diagonal.finish([](std::int64_t /*row*/) { return 0.0; });  // a square vector has one element
  return x;
}

}  // namespace
}  // namespace io

template <class T, class Index, class Offset>
CsrMatrix<T, Serial, Index, Offset> MatrixFileOps<T, Index, Offset>::read(MatrixMarketFile& file) {
  io::Input& input = MatrixMarketAccess::input(file);
  try {
    return io::read_matrix<T, Index, Offset>(input);
  } catch (...) {
    io::rethrow_named(input.lines.name());
  }
}

template <class T>
Vector<T, Serial> VectorFileOps<T>::read(MatrixMarketFile& file) {
  io::Input& input = MatrixMarketAccess::input(file);
  try {
    return io::read_vector<T>(input);
  } catch (...) {
    io::rethrow_named(input.lines.name());
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define WEFT_READ_MATRIX(T, Index, Offset)                                            \
  template CsrMatrix<T, Serial, Index, Offset> MatrixFileOps<T, Index, Offset>::read( \
      MatrixMarketFile&)
#define WEFT_READ(T)                            \
  WEFT_IO_FOR_INDEX_PAIRS(WEFT_READ_MATRIX, T); \
  template Vector<T, Serial> VectorFileOps<T>::read(MatrixMarketFile&)
// NOLINTEND(bugprone-macro-parentheses)
WEFT_IO_FOR_VALUES(WEFT_READ);

}  // namespace weft::detail

namespace weft {

MatrixMarketFile::MatrixMarketFile(const detail::Path& path, const ReadOptions& options) {
  try {
    input_ = std::make_unique<detail::io::Input>(path.name(), options);
  } catch (...) {
    detail::io::rethrow_named(path.name());
  }
  header_ = static_cast<const MatrixMarketHeader&>(input_->layout);
}

MatrixMarketFile::MatrixMarketFile(MatrixMarketFile&&) noexcept = default;
MatrixMarketFile& MatrixMarketFile::operator=(MatrixMarketFile&&) noexcept = default;
MatrixMarketFile::~MatrixMarketFile() = default;

}  // namespace weft
