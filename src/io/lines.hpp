#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/io/limits.hpp>

#include "fault.hpp"
#include "source.hpp"

namespace weft::detail::io {

/// A file's text as whole lines that each end in '\n', whatever ended them in the file. It knows
/// the name and the line number for an error, and enforces the limits on text.
class Lines {
 public:
  Lines(const std::string& path, const ReadOptions& options);

  /// The lines ahead: at least one, unless the file has ended. If there are none in memory, it
  /// reads about `bytes` of them. They stay valid until the next call.
  [[nodiscard]] std::string_view ahead(std::size_t bytes);
  /// Moves past `bytes` of the lines ahead, which make `lines` lines and held `entries` entries.
  void advance(std::size_t bytes, std::int64_t lines, std::int64_t entries);

  /// The number of the last line that was passed.
  [[nodiscard]] std::int64_t line() const noexcept { return line_; }
  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] const ReadOptions& options() const noexcept { return options_; }

  /// Throws a FileError, or a LimitError, about a line; or with 0 about the whole file.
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
  void read_more(std::size_t bytes);
  std::size_t unify_line_ends(char* text, std::size_t size);
  void check_line_lengths() const;
  [[nodiscard]] std::int64_t line_at(std::size_t position) const;

  std::string name_;
  ReadOptions options_;
  std::unique_ptr<Source> source_;  // null once it has ended

  // The buffer holds whole lines from begin_ to whole_, and the start of another up to end_.
  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t whole_ = 0;
  std::size_t end_ = 0;
  bool after_return_ = false;

  std::int64_t line_ = 0;
  std::int64_t filler_bytes_ = 0;
};

}  // namespace weft::detail::io
