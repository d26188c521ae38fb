#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include <weft/detail/message.hpp>

#include "fault.hpp"
#include "source.hpp"

namespace weft::detail::io {
namespace {

/// Inflates each member of a gzip file in turn, and checks its checksum.
class GzipSource final : public Filter {
 public:
  explicit GzipSource(std::unique_ptr<Source> packed) : Filter(std::move(packed)) {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  }
  ~GzipSource() override { inflateEnd(&stream_); }

 private:
  std::size_t produce(char* to, std::size_t size) override {
    const auto room = static_cast<uInt>(std::min<std::size_t>(size, 1U << 30));
    stream_.next_out = reinterpret_cast<Bytef*>(to);
    stream_.avail_out = room;
    while (stream_.avail_out == room) {
      if (member_ended_ && !start_member()) break;
      const bool fed = has_input();
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status == Z_BUF_ERROR && !fed) fail<Fault>("the gzip stream is cut off");
      if (status != Z_OK && status != Z_STREAM_END) {
        fail<Fault>("the gzip stream is damaged: ",
                    stream_.msg != nullptr ? stream_.msg : zError(status));
      }
      member_ended_ = status == Z_STREAM_END;
    }
    return room - stream_.avail_out;
  }

  bool has_input() {
    if (stream_.avail_in == 0) {
      stream_.next_in = reinterpret_cast<Bytef*>(buffer_.data());
      stream_.avail_in = static_cast<uInt>(input().read_some(buffer_.data(), buffer_.size()));
    }
    return stream_.avail_in > 0;
  }

  /// Whether another member follows. Zeros may pad the last one to the end of a block.
  bool start_member() {
    constexpr int max_padding = 1 << 20;
    for (int zeros = 0; zeros < max_padding && has_input() && *stream_.next_in == 0; ++zeros) {
      ++stream_.next_in;
      --stream_.avail_in;
    }
    if (!has_input()) return false;
    if (*stream_.next_in != 0x1F) fail<Fault>("other data follows the end of the gzip stream");
    inflateReset(&stream_);
    return true;
  }

  z_stream stream_{};
  bool member_ended_ = false;
  std::array<char, std::size_t{1} << 16> buffer_{};
};

}  // namespace

bool is_gzip(Source& source) { return source.peek(2) == "\x1F\x8B"; }

std::unique_ptr<Source> gunzip(std::unique_ptr<Source> input) {
  return std::make_unique<GzipSource>(std::move(input));
}

}  // namespace weft::detail::io
