// What a file's text may be wrapped in: an encoding, gzip, tar, a pipe.
#include <sys/stat.h>

#include <charconv>
#include <thread>

#include "host/matrix_market_support.hpp"

namespace test {
namespace {

class MatrixMarketPackaging : public InFolder {
 protected:
  const std::string text = mm("coordinate real general / % note / 1 2 1 / 1 2 6.5");
  const std::string other = mm("array real general / 1 1 / 7");
  const Dense<> expected{{0, 6.5}};
};

std::string utf16(const std::string& ascii, bool big_endian) {
  std::string wide;
  for (const char c : ascii) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return wide;
}

std::string tar_member(const std::string& name, const std::string& bytes, char type = '0') {
  std::string header(512, '\0');
  name.copy(header.data(), 100);
  std::to_chars(&header[124], &header[135], bytes.size(), 8);
  header[156] = type;
  header.replace(257, 5, "ustar");
  return header + bytes + std::string(-bytes.size() % 512, '\0');
}

std::string tar_gz(const std::string& members) { return gzip(members + std::string(1024, '\0')); }

TEST_F(MatrixMarketPackaging, Encodings) {
  EXPECT_EQ(read("\xEF\xBB\xBF" + text), expected);
  EXPECT_EQ(read("\xFF\xFE" + utf16(text, false)), expected);
  EXPECT_EQ(read("\xFE\xFF" + utf16(text, true)), expected);
  EXPECT_EQ(read(gzip(utf16(text, false))), expected);
  EXPECT_ERROR(read("\xFF\xFE" + utf16(text, false) + "5"), FileError, "half a character");
  // U+0135 has the low byte of '5'.
  EXPECT_ERROR(read_vector("\xFF\xFE" + utf16("1", false) + "\x35\x01"), FileError, "'1?'");
}

TEST_F(MatrixMarketPackaging, GzipIsKnownByItsContent) {
  EXPECT_EQ(read(gzip(text)), expected);
  EXPECT_EQ(read(gzip(gzip(text))), expected);
  EXPECT_EQ(read(gzip(text.substr(0, 20)) + gzip(text.substr(20)) + std::string(9, '\0')),
            expected);
}

TEST_F(MatrixMarketPackaging, GzipCutAnywhereIsRefused) {
  const std::string packed = gzip(text);
  for (std::size_t size = 2; size < packed.size(); ++size) {
    EXPECT_ERROR(read(packed.substr(0, size)), FileError, "the gzip stream is cut off") << size;
  }
}

TEST_F(MatrixMarketPackaging, AFaultDeepInALongFileHasItsLine) {
  std::string column;
  for (int i = 0; i < 500'000; ++i) column += "1.5\r\n";
  EXPECT_ERROR(read_vector(gzip(column) + "junk"), FileError, "a.mtx:500001: other data follows");
  const std::string wide = "\xFF\xFE" + utf16(column, false);
  EXPECT_ERROR(read_vector(wide + "5"), FileError, "a.mtx:500001: the UTF-16 text ends in half");
  // The two members part in the middle of a character.
  EXPECT_ERROR(read_vector(gzip(wide.substr(0, 2001)) + gzip(wide.substr(2001)) + "junk"),
               FileError, "a.mtx:500001: other data follows");
  EXPECT_ERROR(read_vector(column + "1.000000000\n" + column, {.max_line_bytes = 10}), LimitError,
               "a.mtx:500001: the line is longer");
}

TEST_F(MatrixMarketPackaging, DamagedGzipIsRefused) {
  EXPECT_ERROR(read(gzip(text) + "1 1 1\n"), FileError, "other data follows");
  for (std::string packed : {gzip(text), tar_gz(tar_member("m/m.mtx", text))}) {
    packed[packed.size() - 6] ^= 1;
    EXPECT_ERROR(read(packed), FileError, "the gzip stream is damaged");
  }
}

TEST_F(MatrixMarketPackaging, AnArchiveGivesItsMainMatrix) {
  const std::string matrix = tar_member("m/m.mtx", text);
  const std::string companions = tar_member("m/", "", '5') + tar_member("m/m_b.mtx", other) +
                                 tar_member("m/._m.mtx", "?") + tar_member("m/m.txt", "?");
  EXPECT_EQ(read(tar_gz(companions + matrix)), expected);
  EXPECT_EQ(read(tar_gz(matrix + companions)), expected);
  EXPECT_EQ(read(tar_member("any.mtx", text)), expected);

  const std::string long_name = std::string(120, 'n') + ".mtx";
  EXPECT_EQ(read(tar_member("././@LongLink", long_name, 'L') + tar_member(long_name, text)),
            expected);
}

TEST_F(MatrixMarketPackaging, AMemberMayHaveAFolderApartOrItsSizeInBinary) {
  const std::string companion = tar_member("other.mtx", other);
  EXPECT_EQ(read(tar_member("m.mtx", text).replace(345, 1, "m") + companion), expected);
  const std::string size = '\x80' + std::string(10, '\0') + static_cast<char>(text.size());
  EXPECT_EQ(read(tar_member("m/m.mtx", text).replace(124, 12, size) + companion), expected);
}

TEST_F(MatrixMarketPackaging, BadArchives) {
  EXPECT_ERROR(read(tar_gz(tar_member("a.mtx", text) + tar_member("b.mtx", other))), FileError,
               "the archive holds both 'a.mtx' and 'b.mtx'");
  EXPECT_ERROR(read(tar_gz(tar_member("m/m.rb", text))), FileError, "holds no NAME/NAME.mtx");
  EXPECT_ERROR(read(tar_member("a.mtx", text).substr(0, 512 + text.size() - 3)), FileError,
               "the tar archive is cut off");
  EXPECT_ERROR(
      read(tar_gz(tar_member("zeros", std::string(1 << 22, '\0'))), {.max_filler_bytes = 1000}),
      LimitError, "max_filler_bytes");
}

TEST_F(MatrixMarketPackaging, OtherCompressorsAreNamed) {
  EXPECT_ERROR(read("BZh91AY&SY"), FileError, "bzip2");
  EXPECT_ERROR(read("PK\x03\x04"), FileError, "zip archive");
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
