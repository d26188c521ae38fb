// Streams of bytes that stack, such as an archive's member on a gzip file. They never seek, so
// that a pipe serves as well as a file. All of them throw Fault.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace weft::detail::io {

class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// Reads up to `size` bytes, and returns how many: 0 only at the end.
  std::size_t read_some(char* to, std::size_t size);
  /// Reads `size` bytes, or as many as there are.
  std::size_t read(char* to, std::size_t size);
  /// The next `size` bytes, or as many as there are, which stay to be read.
  std::string_view peek(std::size_t size);

  /// How much of the file at the bottom of the stack has been read. A gzip pipe can't tell: 0.
  [[nodiscard]] virtual std::int64_t file_bytes() const = 0;

 private:
  virtual std::size_t produce(char* to, std::size_t size) = 0;

  std::string peeked_;
};

/// The bytes of a file, inflated if it is gzip. It takes over `descriptor`. A negative one stands
/// for the failure that `errno` describes.
[[nodiscard]] std::unique_ptr<Source> open_file(int descriptor);

/// The text in a file, or in standard input for "-". It undoes the compression and archives that
/// the first bytes show.
[[nodiscard]] std::unique_ptr<Source> open_text(const std::string& path,
                                                std::int64_t max_filler_bytes);

}  // namespace weft::detail::io
