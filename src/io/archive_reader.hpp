#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "signatures.hpp"
#include "source.hpp"

struct archive;

namespace weft::detail::io {

/// The files in an archive, one after another, through libarchive. Compressed data is an archive of
/// one file. What isn't `read` is filler, and counts against the limit. Throws Fault.
class ArchiveReader {
 public:
  ArchiveReader(std::unique_ptr<Source> packed, const Packing& packing,
                std::int64_t max_filler_bytes);
  ArchiveReader(const ArchiveReader&) = delete;
  ArchiveReader& operator=(const ArchiveReader&) = delete;

  /// Moves to the next regular file, and gives its path. After the last it gives nothing, once.
  [[nodiscard]] std::optional<std::string> next_file();
  /// Reads up to `size` bytes of that file, and returns how many: 0 only at its end.
  [[nodiscard]] std::size_t read(char* to, std::size_t size);
  /// Reads on in that file, and counts the bytes as filler. They are valid until the next call.
  [[nodiscard]] std::string_view read_filler();

  [[nodiscard]] std::int64_t file_bytes() const { return packed_->file_bytes(); }

 private:
  using Buffer = std::array<char, std::size_t{1} << 16>;
  struct Free {
    void operator()(archive* handle) const noexcept;
  };

  std::ptrdiff_t feed(const void** bytes) noexcept;
  std::size_t extract(char* to, std::size_t size);
  void count_filler(std::size_t bytes);
  [[noreturn]] void report() const;

  std::unique_ptr<Source> packed_;
  const char* name_;
  std::int64_t max_filler_bytes_;
  std::int64_t filler_bytes_ = 0;
  std::int64_t read_bytes_ = 0;
  bool is_in_member_ = false;
  std::exception_ptr packed_fault_;  // which must not pass through libarchive's frames
  Buffer packed_buffer_{};
  Buffer filler_buffer_{};
  std::unique_ptr<archive, Free> handle_;
};

}  // namespace weft::detail::io
