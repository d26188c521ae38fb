#pragma once

#include <cstdint>
#include <span>

#include "column.hpp"
#include "diagonal.hpp"
#include "entries.hpp"

namespace weft::detail::io {

/// Tracks and checks what depends on earlier entries: their count, the position in an array, the
/// triangle in use, and a gap in a bare column.
class Sequence {
  using Format = Header::Format;
  using Symmetry = Header::Symmetry;

 public:
  Sequence(const Input& input, DiagonalCheck& diagonal)
      : lines_(input.lines), layout_(input.layout), diagonal_(diagonal), row_(first_row(0)) {}

  /// Takes the entries of the next block, before `Lines` counts it.
  void follow(Parsed& parsed) {
    const std::span<Entry> entries = parsed.entries;
    if (empty_line_ == 0 && parsed.first_empty > 0)
      empty_line_ = lines_.line() + parsed.first_empty;
    if (layout_.format == Format::coordinate && layout_.symmetry == Symmetry::general &&
        std::ssize(entries) <= layout_.entries - count_) {
      count_ += std::ssize(entries);
      return;
    }
    for (Entry& entry : entries) {
      const std::int64_t line = lines_.line() + entry.line;
      if (layout_.format == Format::plain) {
        if (empty_line_ > 0 && empty_line_ < line) lines_.fail(empty_line_, explain_missing(""));
        entry.row = count_;
      } else if (count_ == layout_.entries) {
        lines_.fail(line, layout_.entries, " entries expected, but there are more");
      } else if (layout_.format == Format::array) {
        place(entry);
      }
      if (layout_.symmetry != Symmetry::general) check_symmetry(entry, line);
      ++count_;
    }
  }

  [[nodiscard]] std::int64_t count() const { return count_; }

  void finish() const {
    if (count_ < layout_.entries) {
      lines_.fail(lines_.line(), layout_.entries, " entries expected, ", count_, " found");
    }
  }

 private:
  /// An array goes down its columns, which with a symmetry start at the diagonal or below it.
  [[nodiscard]] std::int64_t first_row(std::int64_t column) const {
    if (layout_.symmetry == Symmetry::general) return 0;
    return layout_.symmetry == Symmetry::skew_symmetric ? column + 1 : column;
  }

  void place(Entry& entry) {
    entry.row = row_;
    entry.column = column_;
    if (++row_ == layout_.rows) row_ = first_row(++column_);
  }

  void check_symmetry(Entry& entry, std::int64_t line) {
    if (entry.row == entry.column) return diagonal_.clean(entry, line);
    const bool below = entry.row > entry.column;
    (below ? line_below_ : line_above_) = line;
    if (line_below_ == 0 || line_above_ == 0) return;
    lines_.fail(line, "this entry is ", below ? "below" : "above", " the diagonal and line ",
                below ? line_above_ : line_below_, "'s is ", below ? "above" : "below", ", but a ",
                to_string(layout_.symmetry),
                " file lists one triangle; if it has both, make the banner say 'general'");
  }

  const Lines& lines_;
  const Layout& layout_;
  DiagonalCheck& diagonal_;
  std::int64_t count_ = 0;
  std::int64_t row_;
  std::int64_t column_ = 0;
  std::int64_t line_below_ = 0;
  std::int64_t line_above_ = 0;
  std::int64_t empty_line_ = 0;
};

}  // namespace weft::detail::io
