// IDX is two zero bytes, a byte for the element type, a byte for the number of axes, each axis's
// extent in 32 big-endian bits, and then the elements.
#include "idx.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <limits>
#include <memory>

#include <weft/error.hpp>

namespace example {
namespace {

/// zlib passes a file that isn't gzip through as it is.
class Input {
 public:
  explicit Input(const std::string& path) : path_(path), file_(gzopen(path.c_str(), "rb")) {
    if (!file_) refuse(std::string("can't be opened: ") + std::strerror(errno));
  }

  /// The next `count` bytes, or as many as are left. Memory grows as they arrive, so a header that
  /// promises too much costs nothing.
  std::vector<std::uint8_t> read(std::int64_t count) {
    constexpr std::int64_t piece = 1 << 20;
    std::vector<std::uint8_t> bytes;
    while (std::ssize(bytes) < count) {
      const std::int64_t before = std::ssize(bytes);
      const std::int64_t wanted = std::min(piece, count - before);
      bytes.resize(before + wanted);
      const int got = gzread(file_.get(), bytes.data() + before, static_cast<unsigned>(wanted));
      check();
      bytes.resize(before + got);
      if (got < wanted) break;
    }
    return bytes;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw weft::FileError(path_, 0, cause);
  }

 private:
  struct Close {
    void operator()(gzFile file) const { gzclose(file); }
  };

  void check() const {
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_ERRNO) refuse(std::string("can't be read: ") + std::strerror(errno));
    if (status == Z_BUF_ERROR) refuse("the gzip data is cut short");
    if (status != Z_OK) refuse(std::string("the gzip data is damaged: ") + zError(status));
  }

  std::string path_;
  std::unique_ptr<gzFile_s, Close> file_;
};

void read_magic(Input& input) {
  constexpr int unsigned_bytes = 8;
  const auto magic = input.read(4);
  if (magic.size() < 4 || magic[0] != 0 || magic[1] != 0) {
    input.refuse("not an IDX file, which starts with two zero bytes, a type and a number of axes");
  }
  if (magic[2] != unsigned_bytes) {
    input.refuse("its elements have type " + std::to_string(magic[2]) +
                 ", but images are unsigned bytes, type 8");
  }
  if (magic[3] != 3) {
    input.refuse("images take 3 axes, but it has " + std::to_string(magic[3]) +
                 (magic[3] == 1 ? ", as a file of labels does" : ""));
  }
}

std::int64_t read_extent(Input& input) {
  const auto bytes = input.read(4);
  if (bytes.size() < 4) input.refuse("it ends inside its header");
  std::int64_t extent = 0;
  for (const std::uint8_t byte : bytes) extent = extent * 256 + byte;
  return extent;
}

}  // namespace

Images read_idx(const std::string& path) {
  Input input(path);
  read_magic(input);
  const std::int64_t count = read_extent(input);
  const std::int64_t height = read_extent(input);
  const std::int64_t width = read_extent(input);

  const std::string promise = "its header promises " + std::to_string(count) + " images of " +
                              std::to_string(height) + " x " + std::to_string(width);
  if (count == 0 || height == 0 || width == 0) input.refuse(promise + ", which is no pixels");
  if (count > std::numeric_limits<std::int64_t>::max() / height / width) {
    input.refuse(promise + ", which no file can hold");
  }
  Images images{count, height, width, input.read(count * height * width)};
  const std::int64_t whole = std::ssize(images.pixels) / (height * width);
  if (whole < count) input.refuse(promise + ", but it ends after " + std::to_string(whole));
  if (!input.read(1).empty()) input.refuse(promise + ", but more bytes follow them");
  return images;
}

}  // namespace example
