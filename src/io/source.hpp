// Streams of bytes that stack: a file, under gzip, under tar, under UTF-16. They never seek, so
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

  /// How much of the file at the bottom of the stack has been read.
  [[nodiscard]] virtual std::int64_t file_bytes() const = 0;

 private:
  virtual std::size_t produce(char* to, std::size_t size) = 0;

  std::string peeked_;
};

/// A source that decodes another.
class Filter : public Source {
 public:
  explicit Filter(std::unique_ptr<Source> input) : input_(std::move(input)) {}
  [[nodiscard]] std::int64_t file_bytes() const final { return input_->file_bytes(); }

 protected:
  [[nodiscard]] Source& input() const { return *input_; }

 private:
  std::unique_ptr<Source> input_;
};

[[nodiscard]] bool is_gzip(Source& source);
[[nodiscard]] std::unique_ptr<Source> gunzip(std::unique_ptr<Source> input);

[[nodiscard]] bool is_tar(Source& source);
/// The one matrix in an archive.
[[nodiscard]] std::unique_ptr<Source> untar(std::unique_ptr<Source> input,
                                            std::int64_t max_filler_bytes);

/// The text in a file, or in standard input for "-", under whatever layers its content shows.
[[nodiscard]] std::unique_ptr<Source> open_text(const std::string& path,
                                                std::int64_t max_filler_bytes);

}  // namespace weft::detail::io
