#pragma once

#include <cstdint>
#include <optional>

#include <weft/dense/array_view.hpp>

namespace weft {

struct ConvertOptions {
  /// The most values to store, padding included. By default it is ten for each entry, but at least
  /// 2^22, or at least 2^27 for a `DenseMatrix`.
  std::optional<std::int64_t> max_slots = {};
  std::int64_t slice_height = 32;  ///< SELL
  /// HYB: the width of its ELL part. By default it is the largest width that a third of the rows
  /// fill, up to 128, or 0 for a large matrix whose product an ELL part would slow.
  std::optional<std::int64_t> ell_width = {};
  /// HDC: a diagonal goes to the DIA part if this share of the rows have an entry on it. At two
  /// thirds, doubles take as many bytes there as in CSR.
  double min_diagonal_fill = 2.0 / 3;
  /// BSR. By default it is the size from 1 to 6 that takes the fewest bytes.
  std::optional<std::int64_t> block_size = {};
  Layout layout = Layout::row_major;  ///< of BSR's blocks, or of a `DenseMatrix`
};

}  // namespace weft
