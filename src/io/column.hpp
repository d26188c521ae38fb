// A vector with no banner: one number on each line, as NumPy or a spreadsheet saves a column. It
// states no length, so a cell that was passed over would shift all the others unnoticed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "entries.hpp"

namespace weft::detail::io {

/// What one line of a column holds.
struct Cell {
  enum class Kind : std::uint8_t {
    blank,    ///< nothing, or only separators
    comment,  ///< from a '%' or a '#'
    error,    ///< a spreadsheet's, such as #N/A, though it starts as a comment does
    single,   ///< one cell
    several,  ///< more than one, between commas or semicolons
  };

  /// `line` may end in '\n'.
  explicit Cell(std::string_view line);

  /// Whether it names the column, and can't be a number that is damaged or missing.
  [[nodiscard]] bool is_title() const;

  /// Whether it starts as a banner does, whatever marks come before that.
  [[nodiscard]] bool is_banner() const;

  Kind kind = Kind::blank;
  std::string_view text;  ///< without the quotes and separators around it
};

/// Why a cell that is empty, or a spreadsheet's error, can't be read.
[[nodiscard]] std::string explain_missing(std::string_view cell);

/// The numbers on a run of lines after the title.
void parse_column(std::string_view text, Precision precision, Parsed& parsed);

}  // namespace weft::detail::io
