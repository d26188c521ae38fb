// Reads a matrix or a vector a piece at a time.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <weft/io/detail/pieces.hpp>

#include "diagonal.hpp"
#include "instantiate.hpp"
#include "reading.hpp"

namespace weft::detail {
namespace {

/// `convert(entry, piece)` appends an entry's triplets.
template <class T, class Convert>
void read_in_pieces(io::Input& input, io::DiagonalCheck& diagonal, typename PieceOps<T>::Take take,
                    const Convert& convert) {
  std::vector<Triplet<T>> piece;
  const auto pass_on = [&](std::span<const io::Entry> entries) {
    piece.clear();
    for (const io::Entry& entry : entries) convert(entry, piece);
    take(piece);
  };
  io::read_entries(input, io::types_of<T>.precision, diagonal, pass_on, io::Taker::caller);
}

}  // namespace

template <class T>
void PieceOps<T>::read_matrix(MatrixMarketFile& file, int shares, Take take, Measure measure) {
  io::Input& input = MatrixMarketAccess::input(file);
  const io::Header::Symmetry symmetry = input.layout.symmetry;
  try {
    io::check_matrix(input, io::types_of<T>, shares);
    io::DiagonalCheck diagonal(input);
    read_in_pieces<T>(input, diagonal, take, [=](const io::Entry& entry, auto& piece) {
      const T value = io::value_of<T>(entry);
      piece.push_back({entry.row, entry.column, value});
      if (symmetry != io::Header::Symmetry::general && entry.row != entry.column)
        piece.push_back({entry.column, entry.row, io::mirrored(value, symmetry)});
    });
    const std::vector<std::int64_t> rows = diagonal.doubtful_rows();
    const std::vector<double> largest = measure(rows);
    diagonal.finish([&](std::int64_t row) {
      return largest[static_cast<std::size_t>(std::ranges::lower_bound(rows, row) - rows.begin())];
    });
  } catch (...) {
    io::rethrow_named(input.lines.name());
  }
}

template <class T>
void PieceOps<T>::read_vector(MatrixMarketFile& file, std::int64_t size, Take take) {
  io::Input& input = MatrixMarketAccess::input(file);
  const bool is_plain = input.layout.format == io::Header::Format::plain;
  const auto check_size = [&](std::int64_t found) {
    if (found == size) return;
    fail<DimensionError>(input.lines.name(), ": the vector has ", found,
                         " elements, but the partition ", size);
  };
  try {
    io::check_vector(input, io::types_of<T>);
    if (!is_plain) check_size(input.layout.rows * input.layout.cols);
    io::DiagonalCheck diagonal(input);
    std::int64_t count = 0;
    read_in_pieces<T>(input, diagonal, take, [&](const io::Entry& entry, auto& piece) {
      ++count;
      const std::int64_t index = entry.row + entry.column;
      if (index < size) piece.push_back({index, 0, io::value_of<T>(entry)});
    });
    if (is_plain) check_size(count);
    diagonal.finish([](std::int64_t /*row*/) { return 0.0; });  // a square vector has one element
  } catch (...) {
    io::rethrow_named(input.lines.name());
  }
}

template <class T>
CsrMatrix<T, Serial, std::int64_t> PieceOps<T>::assemble(const Path& path, std::int64_t first,
                                                         std::int64_t rows, std::int64_t cols,
                                                         std::vector<Triplet<T>> triplets) try {
  const std::int64_t count = std::ssize(triplets);
  io::ListedEntries<T, std::int64_t> listed(count);
  listed.is_by_row = std::ranges::is_sorted(triplets, {}, &Triplet<T>::row);
  for (std::int64_t k = 0; const auto& [row, column, value] : std::exchange(triplets, {})) {
    listed.rows[k] = row - first;
    listed.columns[k] = column;
    listed.values[k++] = value;
  }
  return io::Assembly<T, std::int64_t, std::int64_t>::run({.rows = rows, .cols = cols},
                                                          std::move(listed), count, first);
} catch (...) {
  io::rethrow_named(path.name());
}

template <class T>
void PieceOps<T>::add(const Path& path, Piece piece, std::int64_t first,
                      VectorView<T, Serial> x) try {
  for (const auto& [row, column, value] : piece)
    io::add_element(x[row - first], value, row, column);
} catch (...) {
  io::rethrow_named(path.name());
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define WEFT_READ_PIECES(T)                                                                \
  template void PieceOps<T>::read_matrix(MatrixMarketFile&, int, Take, Measure);           \
  template void PieceOps<T>::read_vector(MatrixMarketFile&, std::int64_t, Take);           \
  template void PieceOps<T>::add(const Path&, Piece, std::int64_t, VectorView<T, Serial>); \
  template CsrMatrix<T, Serial, std::int64_t> PieceOps<T>::assemble(                       \
      const Path&, std::int64_t, std::int64_t, std::int64_t, std::vector<Triplet<T>>)
// NOLINTEND(bugprone-macro-parentheses)
WEFT_IO_FOR_VALUES(WEFT_READ_PIECES);

}  // namespace weft::detail
