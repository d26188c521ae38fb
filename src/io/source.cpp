#include "source.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include <weft/detail/message.hpp>

#include "archive.hpp"
#include "fault.hpp"
#include "signatures.hpp"

namespace weft::detail::io {
namespace {

/// zlib passes a file that isn't gzip through as it is.
class FileSource final : public Source {
 public:
  ~FileSource() override { gzclose(file_); }

  void open(int descriptor) {
    file_ = gzdopen(descriptor, "r");
    if (file_ == nullptr) throw std::bad_alloc();
    gzbuffer(file_, 1U << 16);
  }

  [[nodiscard]] std::int64_t file_bytes() const override {
    return gzdirect(file_) != 0 ? gztell(file_) : std::max<std::int64_t>(gzoffset(file_), 0);
  }

 private:
  std::size_t produce(char* to, std::size_t size) override {
    const auto most = static_cast<unsigned>(std::min<std::size_t>(size, 1U << 30));
    int got = gzread(file_, to, most);
    if (got <= 0) check();
    // zlib misses a truncation that falls at the end of its buffer, unless it is asked again.
    if (got == 0 && gzdirect(file_) == 0) {
      gzclearerr(file_);
      got = gzread(file_, to, most);
      if (got <= 0) check();
    }
    return static_cast<std::size_t>(got);
  }

  void check() const {
    int status = Z_OK;
    const std::string_view error = gzerror(file_, &status);
    if (status == Z_OK) return;
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_BUF_ERROR) fail<Fault>("the gzip stream is cut off");
    const std::string_view cause = error.substr(error.find(' ') + 1);  // after "<fd:3>: "
    fail<Fault>(status == Z_ERRNO ? "can't read it: " : "the gzip stream is damaged: ", cause);
  }

  gzFile file_ = nullptr;
};

void skip_byte_order_mark(Source& source) {
  std::array<char, 3> mark{};
  if (source.peek(mark.size()) == "\xEF\xBB\xBF") source.read(mark.data(), mark.size());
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

std::unique_ptr<Source> open_file(int descriptor) {
  if (descriptor < 0) fail<Fault>("can't open it: ", system_cause());
  try {
    auto source = std::make_unique<FileSource>();
    source->open(descriptor);
    return source;
  } catch (const std::bad_alloc&) {
    close(descriptor);
    throw;
  }
}

std::unique_ptr<Source> open_text(const std::string& path, std::int64_t max_filler_bytes) {
  std::unique_ptr<Source> source =
      open_file(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                            : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // As in a .tar.xz, or a zip archive of a .mtx.gz.
  constexpr int max_layers = 2;
  for (int layer = 0; const auto packing = packing_of(source->peek(signature_bytes)); ++layer) {
    if (layer == max_layers) {
      fail<Fault>("this is ", packing->name, " under too many layers; unpack it with ",
                  packing->tool);
    }
    source = unpack(std::move(source), *packing, max_filler_bytes);
  }
  refuse_other_formats(source->peek(signature_bytes));
  skip_byte_order_mark(*source);
  return source;
}

}  // namespace weft::detail::io
