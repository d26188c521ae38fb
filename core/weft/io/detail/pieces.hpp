// Matrix Market files a piece at a time, for matrices that no process holds whole.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <weft/detail/function_ref.hpp>
#include <weft/io/matrix_market.hpp>

namespace weft::detail {

/// An entry with global indices. A vector's elements are in column 0.
template <class T>
struct Triplet {
  std::int64_t row;
  std::int64_t column;
  T value;
};

template <class T>
struct PieceOps {
  using Piece = std::span<const Triplet<T>>;
  using Take = FunctionRef<void(Piece)>;
  /// Gets the rows with a diagonal entry that only its neighbours can show to be right, and returns
  /// the largest modulus in each.
  using Measure = FunctionRef<std::vector<double>(const std::vector<std::int64_t>& rows)>;

  /// Gives `take` the entries in the file's order, each followed by its mirror image, and then
  /// calls `measure` once. Both run on the calling thread. The file's options limit the memory of
  /// one of `shares` equal parts.
  static void read_matrix(MatrixMarketFile& file, int shares, Take take, Measure measure);
  /// The same for a vector, which must have `size` elements.
  static void read_vector(MatrixMarketFile& file, std::int64_t size, Take take);

  /// The `rows` rows from `first` on, as the undistributed reader sorts and sums them.
  static CsrMatrix<T, Serial, std::int64_t> assemble(const Path& path, std::int64_t first,
                                                     std::int64_t rows, std::int64_t cols,
                                                     std::vector<Triplet<T>> triplets);
  /// Adds a piece to the elements from `first` on, likewise.
  static void add(const Path& path, Piece piece, std::int64_t first, VectorView<T, Serial> x);

  /// Writes the pieces that `next` returns, up to an empty one, under a header's format and sizes.
  static void write(const Path& path, const MatrixMarketHeader& header, FunctionRef<Piece()> next);
};

}  // namespace weft::detail
