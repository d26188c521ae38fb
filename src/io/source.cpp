#include "source.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include <weft/detail/message.hpp>

#include "fault.hpp"

namespace weft::detail::io {
namespace {

using namespace std::string_view_literals;

class FileSource final : public Source {
 public:
  explicit FileSource(const std::string& path)
      : descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) fail<Fault>("can't open it: ", system_cause());
  }
  ~FileSource() override { close(descriptor_); }

  [[nodiscard]] std::int64_t file_bytes() const override { return bytes_; }

 private:
  std::size_t produce(char* to, std::size_t size) override {
    ssize_t got = 0;
    while ((got = ::read(descriptor_, to, size)) < 0) {
      if (errno != EINTR) fail<Fault>("can't read it: ", system_cause());
    }
    bytes_ += got;
    return static_cast<std::size_t>(got);
  }

  int descriptor_;
  std::int64_t bytes_ = 0;
};

/// Narrows UTF-16 to ASCII. Any other character belongs in a comment, and becomes a '?'.
class Utf16Source final : public Filter {
 public:
  Utf16Source(std::unique_ptr<Source> wide, bool big_endian)
      : Filter(std::move(wide)), low_byte_(big_endian ? 1 : 0) {}

 private:
  std::size_t produce(char* to, std::size_t size) override {
    // It takes no more than one read gives, so that a fault below is thrown on its own line.
    std::size_t got = held_;
    while (got < 2) {
      const std::size_t more =
          input().read_some(units_.data() + got, std::min(2 * size, units_.size()) - got);
      if (more == 0 && got == 0) return 0;
      if (more == 0) fail<Fault>("the UTF-16 text ends in half a character, so it is cut off");
      got += more;
    }
    for (std::size_t i = 0; i < got / 2; ++i) {
      const char low = units_[2 * i + low_byte_];
      const char high = units_[2 * i + 1 - low_byte_];
      to[i] = high == 0 && static_cast<unsigned char>(low) < 0x80 ? low : '?';
    }
    held_ = got % 2;
    units_[0] = units_[got - 1];
    return got / 2;
  }

  std::size_t low_byte_;
  std::size_t held_ = 0;  // 1 if `units_` starts with half a character
  std::array<char, std::size_t{1} << 16> units_{};
};

/// Reads past `prefix`, if the source starts with it.
bool skip_prefix(Source& source, std::string_view prefix) {
  if (source.peek(prefix.size()) != prefix) return false;
  std::string skipped(prefix);
  source.read(skipped.data(), skipped.size());
  return true;
}

void refuse_other_formats(Source& source) {
  constexpr std::array<std::pair<std::string_view, const char*>, 8> signatures{{
      {"BZh", "bzip2 data; unpack it with bunzip2"},
      {"\xFD\x37zXZ", "xz data; unpack it with unxz"},
      {"\x28\xB5\x2F\xFD", "zstd data; unpack it with unzstd"},
      {"PK\x03\x04", "a zip archive; unpack it with unzip"},
      {"\x1F\x8B", "gzip data in too many layers; unpack it with gunzip"},
      {"MATLAB ", "a MATLAB file; save the matrix in Matrix Market format"},
      {"\xFF\xFE\0\0"sv, "UTF-32 text; save it as UTF-8"},
      {"\0\0\xFE\xFF"sv, "UTF-32 text; save it as UTF-8"},
  }};
  for (const auto& [signature, what] : signatures) {
    if (source.peek(signature.size()) == signature) fail<Fault>("this is ", what);
  }
}

std::unique_ptr<Source> decode(std::unique_ptr<Source> source) {
  if (skip_prefix(*source, "\xEF\xBB\xBF")) return source;
  const bool little = skip_prefix(*source, "\xFF\xFE") || source->peek(2) == "%\0"sv;
  const bool big = !little && (skip_prefix(*source, "\xFE\xFF") || source->peek(2) == "\0%"sv);
  if (!little && !big) return source;
  return std::make_unique<Utf16Source>(std::move(source), big);
}

}  // namespace

std::size_t Source::read_some(char* to, std::size_t size) {
  if (peeked_.empty()) return produce(to, size);
  const std::size_t got = peeked_.copy(to, size);
  peeked_.erase(0, got);
  return got;
}

std::size_t Source::read(char* to, std::size_t size) {
  std::size_t total = 0;
  while (total < size) {
    const std::size_t got = read_some(to + total, size - total);
    if (got == 0) break;
    total += got;
  }
  return total;
}

std::string_view Source::peek(std::size_t size) {
  if (peeked_.size() < size) {
    std::string ahead(size, '\0');
    ahead.resize(read(ahead.data(), size));
    peeked_ = std::move(ahead);
  }
  return std::string_view(peeked_).substr(0, size);
}

std::unique_ptr<Source> open_text(const std::string& path, std::int64_t max_filler_bytes) {
  std::unique_ptr<Source> source = std::make_unique<FileSource>(path);
  // Twice, since some web servers compress a download that was compressed already.
  for (int layer = 0; layer < 2 && is_gzip(*source); ++layer) source = gunzip(std::move(source));
  if (is_tar(*source)) source = untar(std::move(source), max_filler_bytes);
  refuse_other_formats(*source);
  return decode(std::move(source));
}

}  // namespace weft::detail::io
