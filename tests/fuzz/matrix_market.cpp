// Any bytes give a valid matrix or vector, or one line of an error. They are tried as they are, and
// as the content of a gzip stream, whose checksum the fuzzer couldn't keep right.
#include <zlib.h>

#include <string_view>
#include <vector>

#include <weft/io/matrix_market.hpp>

#include "input.hpp"

namespace {

template <class Read>
void attempt(const Read& read) {
  try {
    read();
  } catch (const weft::FileError& error) {
    fuzz::require(std::string_view(error.what()).find('\n') == std::string_view::npos);
  } catch (const weft::LimitError&) {  // NOLINT(bugprone-empty-catch)
  }
}

std::vector<std::uint8_t> gzipped(const std::uint8_t* data, std::size_t size) {
  z_stream stream{};
  fuzz::require(deflateInit2(&stream, 1, Z_DEFLATED, 16 + 9, 1, Z_DEFAULT_STRATEGY) == Z_OK);
  std::vector<std::uint8_t> packed(deflateBound(&stream, size) + 32);
  stream.next_in = const_cast<std::uint8_t*>(data);
  stream.avail_in = static_cast<uInt>(size);
  stream.next_out = packed.data();
  stream.avail_out = static_cast<uInt>(packed.size());
  fuzz::require(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const weft::ReadOptions limits{1 << 20, 1 << 10, 1 << 16};
  const std::string path = fuzz::as_file(data, size);
  attempt([&] { weft::validate(weft::read_matrix_market<float>(path, limits)); });
  attempt([&] { (void)weft::read_matrix_market_vector<double>(path, limits); });
  const auto packed = gzipped(data, size);
  fuzz::as_file(packed.data(), packed.size());
  attempt([&] {
    weft::validate(weft::read_matrix_market<weft::Complex<double>, std::int64_t>(path, limits));
  });
  return 0;
}
