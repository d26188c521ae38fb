#pragma once

#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;

namespace weft::detail::io {

/// Where the links at `path` lead, even if nothing is there yet. It stops at a descriptor: the file
/// behind /dev/stdout belongs to the shell, and must not be replaced.
[[nodiscard]] std::string follow_links(const std::string& path);

/// A file that appears whole or not at all: it is written under another name, and renamed by
/// `commit`. What can't be renamed over (a device, a pipe, "-") is written directly. A name that
/// ends in ".gz" is compressed. Throws FileError.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Throws what the constructor would, and leaves no trace.
  static void check(const std::string& path);

  void write(std::string_view text);
  void commit();

 private:
  struct EndDeflate {
    void operator()(z_stream_s* stream) const noexcept;
  };

  void open_temporary();
  void compress(std::string_view text, int flush);
  void write_bytes(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::string name_;
  std::string target_;     // the name with its links followed
  std::string temporary_;  // empty when there is none to remove
  int descriptor_ = -1;
  std::unique_ptr<z_stream_s, EndDeflate> gzip_;
};

}  // namespace weft::detail::io
