// What a file's text may be wrapped in: an encoding, gzip, a pipe. And files of other formats.
#include <sys/stat.h>

#include <thread>

#include "support/files.hpp"

namespace test {
namespace {

class MatrixMarketPackaging : public InFolder {
 protected:
  const std::string text = mm("coordinate real general / % note / 1 2 1 / 1 2 6.5");
  const Dense<> expected{{0, 6.5}};
};

std::string utf16(const std::string& ascii, bool big_endian) {
  std::string wide;
  for (const char c : ascii) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return wide;
}

TEST_F(MatrixMarketPackaging, Encodings) {
  EXPECT_EQ(read("\xEF\xBB\xBF" + text), expected);
  const std::string advice =
      "a.mtx: this is UTF-16 text; convert it with 'iconv -f UTF-16 -t UTF-8";
  EXPECT_ERROR(read("\xFF\xFE" + utf16(text, false)), FileError, advice);
  EXPECT_ERROR(read("\xFE\xFF" + utf16(text, true)), FileError, advice);
  EXPECT_ERROR(read(gzip(utf16(text, false))), FileError, "iconv -f UTF-16LE -t UTF-8");
  EXPECT_ERROR(read_vector(utf16("1\n2\n", true)), FileError, "iconv -f UTF-16BE -t UTF-8");
}

TEST_F(MatrixMarketPackaging, GzipIsKnownByItsContent) {
  EXPECT_EQ(read(gzip(text)), expected);
  EXPECT_EQ(read(gzip(text.substr(0, 20)) + gzip(text.substr(20)) + std::string(9, '\0')),
            expected);
}

TEST_F(MatrixMarketPackaging, GzipCutAnywhereIsRefused) {
  const std::string packed = gzip(text);
  for (std::size_t size = 2; size < packed.size(); ++size) {
    EXPECT_ERROR(read(packed.substr(0, size)), FileError, "the gzip stream is cut off") << size;
  }
}

TEST_F(MatrixMarketPackaging, GzipCutWhereABufferEndsIsRefused) {
  constexpr std::size_t trailer = 8;
  for (std::string column = "1.5\n"; column.size() <= 1 << 20; column += column) {
    const std::string packed = gzip(column);
    EXPECT_ERROR(read_vector(packed.substr(0, packed.size() - trailer)), FileError, "is cut off")
        << column.size();
  }
}

TEST_F(MatrixMarketPackaging, AFaultDeepInALongFileHasItsLine) {
  std::string column;
  for (int i = 0; i < 500'000; ++i) column += "1.5\r\n";
  const std::string packed = gzip(column);
  EXPECT_ERROR(read_vector(packed.substr(0, packed.size() - 1)), FileError,
               "a.mtx:500001: the gzip stream is cut off");
  EXPECT_ERROR(read_vector(column + "1.000000000\n" + column, {.max_line_bytes = 10}), LimitError,
               "a.mtx:500001: the line is longer");
}

TEST_F(MatrixMarketPackaging, DamagedGzipIsRefused) {
  std::string packed = gzip(text);
  packed[packed.size() - 6] ^= 1;
  EXPECT_ERROR(read(packed), FileError, "the gzip stream is damaged: incorrect data check");
}

TEST_F(MatrixMarketPackaging, OtherFormatsAreNamed) {
  using namespace std::string_literals;
  const std::pair<std::string, std::string> files[] = {
      {"PK\x03\x04" + std::string(22, '\0') + "\x0B\0\0\0indices.npy"s, ".npz file"},
      {"\x93NUMPY\x01\0"s, ".npy file"},
      {"\x89HDF\r\n\x1A\n", "HDF5"},
      {"MATLAB 5.0 MAT-file", "MATLAB"},
      {"\0\x12\x7B\x50\0\0\0\x02"s, "PETSc"},
      {"\0\0\0\0\0\x12\x7B\x4E"s, "PETSc"},
      {"A title     KEY\n   3   1   1   1\nrua     2   2   2   0\n(3I5)\n", "Rutherford-Boeing"},
      {"1 1 4.5\n2 2 5\n", "found 3 columns"},
      {"0,0,4.5\n1,1,5\n", "found 3 columns"},
      {"row col value\n1 1 4.5\n", "found 3 columns"},
      {"\x05\x01\x02\xC0\n", "found binary data"},
  };
  for (const auto& [bytes, name] : files) {
    const auto names_it = testing::AllOf(
        HasSubstr(name), HasSubstr("Matrix Market; docs/matrix-market.md#other-formats"));
    EXPECT_THAT(message_of<weft::FileError>([&, &bytes = bytes] { (void)read(bytes); }), names_it);
    EXPECT_THAT(
        message_of<weft::FileError>([&, &bytes = bytes] { (void)read_vector(gzip(bytes)); }),
        names_it);
  }
}

TEST_F(MatrixMarketPackaging, APipeThatDripsIsReadWhole) {
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const std::jthread writer([&] {
    std::ofstream pipe(path, std::ios::binary);
    for (const char byte : gzip(text)) pipe << byte << std::flush;
  });
  EXPECT_EQ(dense(weft::read_matrix_market(path)), expected);
}

}  // namespace
}  // namespace test
