// Parses the start of a Matrix Market file: its banner, its comments and its size line.
#pragma once

#include <string>
#include <string_view>

#include <weft/io/matrix_market.hpp>

#include "lines.hpp"

namespace weft::detail::io {

using Header = MatrixMarketHeader;

/// A header, and what else the parser needs to know of it.
struct Layout : Header {
  Layout(const Header& header, int indices_per_line) : Header(header), indices(indices_per_line) {}

  int indices;  ///< before the value on each line: 2, or 1 for a `vector`, or 0 in an array
};

/// Reads up to the first entry. `lines.line()` is then the size line.
[[nodiscard]] Layout read_header(Lines& lines);

/// The message for a file that has `found` in the place of a banner.
[[nodiscard]] std::string lacks_banner(std::string_view found);

/// A file whose header has been read.
struct Input {
  Lines lines;
  Layout layout;

  Input(const std::string& path, const ReadOptions& options)
      : lines(path, options), layout(read_header(lines)) {}
};

}  // namespace weft::detail::io
