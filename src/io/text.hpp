#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <string_view>
#include <vector>

#include "source.hpp"

namespace weft::detail::io {

/// A piece of a file's text, in memory of its own.
struct Block {
  std::string_view lines;    ///< whole, and each ending in '\n'
  std::exception_ptr fault;  ///< what went wrong on the line after them
  std::vector<char> buffer;
};

/// Cuts a source's bytes into blocks of whole lines, and turns every kind of line end
/// into a newline.
class Text {
 public:
  Text(std::unique_ptr<Source> source, std::int64_t max_line_bytes);

  /// Gives `block` about `bytes` of lines: at least one, or a fault. Returns false once the text
  /// has ended, as it does after a fault. A fault is stored and not thrown, since an earlier line
  /// may yet fail to parse.
  bool read(Block& block, std::size_t bytes) noexcept;

 private:
  void fill(Block& block, std::size_t bytes);
  void append(std::vector<char>& buffer, std::size_t& size, std::size_t goal);
  void check_line_lengths(std::string_view text, Block& block) const;

  std::unique_ptr<Source> source_;  // null once it has ended
  std::size_t max_line_bytes_;
  std::vector<char> unfinished_;  // the start of the line after the last block
};

}  // namespace weft::detail::io
