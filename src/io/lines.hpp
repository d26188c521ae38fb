#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/io/limits.hpp>

#include "fault.hpp"
#include "text.hpp"

namespace weft::detail::io {

/// A file's lines, with its name and the line number for an error, and the limits on text.
///
/// Lines are handed out, and later counted in the same order. One thread may do each at a time.
class Lines {
 public:
  Lines(const std::string& path, ReadOptions options);

  /// The next line, which is empty only if the file has ended. It is valid until the next call.
  [[nodiscard]] std::string_view peek();
  /// Hands out and counts the line that `peek` gave.
  void skip(std::string_view line);

  /// Hands out about `bytes` of lines. False if the file has ended.
  [[nodiscard]] bool take(Block& block, std::size_t bytes) noexcept;
  /// Throws the fault of `block`, if it has one. Its lines must be the next to be counted.
  void check(const Block& block) const;
  /// Counts `bytes` of text, which make `lines` lines and held `entries` entries.
  void count(std::size_t bytes, std::int64_t lines, std::int64_t entries);

  /// The number of the last line that was counted.
  [[nodiscard]] std::int64_t line() const noexcept { return line_; }
  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] const ReadOptions& options() const noexcept { return options_; }

  /// `fail` throws FileError and `refuse` LimitError, about a line, or with 0 about the whole file.
  template <class... Parts>
  [[noreturn]] void fail(std::int64_t line, const Parts&... cause) const {
    throw FileError(name_, line, message(cause...));
  }
  template <class... Parts>
  [[noreturn]] void refuse(std::int64_t line, const Parts&... cause) const {
    throw LimitError(FileError(name_, line, message(cause...)).what());
  }
  [[noreturn]] void report(const Fault& fault, std::int64_t line) const;

 private:
  [[nodiscard]] Text open(const std::string& path) const;

  std::string name_;
  ReadOptions options_;
  Text text_;
  Block peeked_;
  std::int64_t line_ = 0;
  std::int64_t filler_bytes_ = 0;
};

}  // namespace weft::detail::io
