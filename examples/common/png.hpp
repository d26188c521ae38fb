// Writes 8-bit PNG files through zlib.
#pragma once

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

#include <weft/weft.hpp>

namespace example {

/// Height x width x channels, with 1 channel for grey or 3 for red, green and blue.
using Picture = weft::Array<std::uint8_t, 3, weft::Serial>;

namespace png {

inline std::string big_endian(std::uint64_t value) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(value >> shift);
  return bytes;
}

inline std::string chunk(const char* type, const std::string& data) {
  const std::string body = type + data;
  const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
  return big_endian(data.size()) + body + big_endian(crc);
}

inline std::string deflated(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  const int status = compress(reinterpret_cast<Bytef*>(packed.data()), &size,
                              reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  if (status != Z_OK) throw std::runtime_error(std::string("zlib: ") + zError(status));
  packed.resize(size);
  return packed;
}

[[noreturn]] inline void refuse_path(const std::string& path, int cause) {
  throw std::runtime_error(path + ": can't be written: " + std::strerror(cause));
}

}  // namespace png

/// For before any work: throws if `path` can't be written, or is the file `input` under any name.
inline void check_output(const std::string& path, const std::string& input = "") {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::equivalent(path, input, ignored)) {
    throw std::runtime_error(path + ": is the input too, which would be lost");
  }
  if (fs::is_directory(path, ignored)) png::refuse_path(path, EISDIR);
  if (access(path.c_str(), W_OK) == 0) return;
  const fs::path folder = fs::path(path).parent_path() / ".";
  if (errno != ENOENT || path.empty() || access(folder.c_str(), W_OK) != 0)
    png::refuse_path(path, errno);
}

/// Throws, naming `path`, if PNG can't hold the picture or the file can't be written.
inline void write_png(const std::string& path, const Picture& picture) {
  const std::int64_t height = picture.extent(0);
  const std::int64_t width = picture.extent(1);
  const std::int64_t channels = picture.extent(2);
  // The pixels go in one chunk, which holds less than 2 GiB.
  if (picture.size() == 0 || picture.size() > 1'000'000'000 || (channels != 1 && channels != 3)) {
    throw std::runtime_error(path + ": a picture has 1 or 3 channels, and from 1 byte to 1 GB");
  }
  std::string lines;
  for (std::int64_t y = 0; y < height; ++y) {
    lines += '\0';  // no filter
    for (std::int64_t x = 0; x < width; ++x) {
      for (std::int64_t c = 0; c < channels; ++c) lines += static_cast<char>(picture(y, x, c));
    }
  }
  const char colour_type = channels == 1 ? 0 : 2;
  const std::string format{8, colour_type, 0, 0, 0};

  std::ofstream file(path, std::ios::binary);
  file << "\x89PNG\r\n\x1a\n"
       << png::chunk("IHDR", png::big_endian(width) + png::big_endian(height) + format)
       << png::chunk("IDAT", png::deflated(lines)) << png::chunk("IEND", "");
  file.close();
  if (!file) png::refuse_path(path, errno);
}

}  // namespace example
