// Archives, and compression other than gzip.
#ifdef WEFT_TEST_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>
#endif

#include <thread>
#include <utility>

#include "support/files.hpp"

namespace test {
namespace {

class MatrixMarketArchive : public InFolder {
 protected:
  const std::string text = mm("coordinate real general / 1 2 1 / 1 2 6.5");
  const std::string other = mm("array real general / 1 1 / 7");
  const Dense<> expected{{0, 6.5}};
};

#ifdef WEFT_TEST_LIBARCHIVE

/// Paths and contents. A path that ends in a slash is a folder.
using Members = std::vector<std::pair<std::string, std::string>>;

std::string pack(const Members& members, const char* format = "pax", const char* filter = nullptr) {
  std::string bytes(1 << 23, '\0');
  std::size_t size = 0;
  archive* const out = archive_write_new();
  EXPECT_EQ(archive_write_set_format_by_name(out, format), ARCHIVE_OK);
  if (filter != nullptr) archive_write_add_filter_by_name(out, filter);
  archive_write_open_memory(out, bytes.data(), bytes.size(), &size);
  for (const auto& [name, content] : members) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, name.ends_with('/') ? S_IFDIR : S_IFREG);
    archive_entry_set_size(entry, std::ssize(content));
    EXPECT_GE(archive_write_header(out, entry), ARCHIVE_WARN);
    archive_write_data(out, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(out);
  bytes.resize(size);
  return bytes;
}

TEST_F(MatrixMarketArchive, GivesItsMainMatrix) {
  Members members{{"m/", ""},         {"m/m_b.mtx", other}, {"m/m_x.mtx", other},
                  {"m/._m.mtx", "?"}, {"m/m.txt", "?"},     {"m/m.mtx", text}};
  EXPECT_EQ(read(gzip(pack(members))), expected);
  std::ranges::reverse(members);
  members.emplace_back("other.mtx", other);
  EXPECT_EQ(read(gzip(pack(members))), expected);
}

TEST_F(MatrixMarketArchive, MayHaveLongAndForeignNames) {
  for (const std::string& name : {std::string(120, 'n'), std::string("gr\u00F6\u00DFe")}) {
    const std::string stem = weft::detail::message(name, "/", name);
    const Members members{{"README", "?"}, {stem + "_b.mtx", other}, {stem + ".mtx", text}};
    for (const char* format : {"pax", "gnutar", "zip"}) {
      EXPECT_EQ(read(pack(members, format)), expected) << format;
    }
  }
}

TEST_F(MatrixMarketArchive, MayMarkItsNamesAsUtf8) {
  std::string zip = pack({{"gr\u00F6\u00DFe.mtx", text}, {"README", "?"}}, "zip");
  zip[7] |= 0x08;  // bit 11 of the first member's flags
  EXPECT_EQ(read(zip), expected);
}

TEST_F(MatrixMarketArchive, GivesItsOnlyMatrixOrItsOnlyFile) {
  for (const char* name : {"any.mtx", "data/data_1.mtx", "_a.MTX", "matrix.txt"}) {
    EXPECT_EQ(read(gzip(pack({{"data/", ""}, {name, text}}))), expected) << name;
  }
  EXPECT_EQ(read(pack({{"README", "?"}, {"data/data_1.mtx", text}, {"LICENSE", "?"}})), expected);
  EXPECT_EQ(read(pack({{"a.mtx.gz", gzip(text)}})), expected);
  EXPECT_THAT(read_vector(pack({{"b.csv", "b\n1\n2\n"}}, "zip")), ElementsAre(1, 2));
}

TEST_F(MatrixMarketArchive, MayComeThroughAPipe) {
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const std::jthread writer(
      [&] { std::ofstream(path, std::ios::binary) << gzip(pack({{"data/data_1.mtx", text}})); });
  EXPECT_EQ(dense(weft::read_matrix_market(path)), expected);
}

TEST_F(MatrixMarketArchive, MayBeCompressedInOtherWays) {
  for (const char* filter : {"bzip2", "xz", "zstd"}) {
    EXPECT_EQ(read(pack({{"a.mtx", text}}, "pax", filter)), expected) << filter;
    const std::string packed = pack({{"a.mtx", text}}, "raw", filter);
    EXPECT_EQ(read(packed), expected) << filter;
    EXPECT_ERROR(read(packed.substr(0, 40)), FileError, "can't be unpacked") << filter;
  }
  EXPECT_EQ(read(gzip(gzip(text))), expected);
  EXPECT_ERROR(read(gzip(gzip(gzip(gzip(pack({{"a.mtx", gzip(text)}})))))), FileError,
               "under too many layers");
}

TEST_F(MatrixMarketArchive, ThatLeavesAChoiceIsRefused) {
  const auto both = [&](const std::string& first, const std::string& second) {
    EXPECT_ERROR(read(pack({{first, text}, {second, other}})), FileError,
                 "the archive holds both '" + first + "' and '" + second + "'");
  };
  both("a.mtx", "b.mtx");
  both("d/d_1.mtx", "d/d_2.mtx");
  both("d/d_1.mtx", "d/a.mtx");
  both("d/a.mtx", "d/d_1.mtx");
  EXPECT_ERROR(read(pack({{"a.txt", text}, {"b.txt", text}})), FileError, "holds no .mtx file");
  EXPECT_ERROR(read(pack({{"m/m_b.mtx", other}, {"m/m.rb", "title\n 3 1 1 1\nrua 1 1 1 0\n"}})),
               FileError, "Rutherford-Boeing");
}

TEST_F(MatrixMarketArchive, ThatIsCutOrDamagedIsRefused) {
  const std::string whole = pack({{"a.mtx", text}}, "ustar");
  EXPECT_ERROR(read(whole.substr(0, 512 + text.size() - 2)), FileError,
               "this is a tar archive, but can't be unpacked");
  std::string packed = gzip(whole + std::string(1 << 20, '\0'));
  EXPECT_ERROR(read(packed.substr(0, packed.size() - 1)), FileError, "the gzip stream is cut off");
  packed[packed.size() - 6] ^= 1;
  EXPECT_ERROR(read(packed), FileError, "the gzip stream is damaged");
}

TEST_F(MatrixMarketArchive, MayNotExpandWithoutEnd) {
  const Members members{{"zeros", std::string(1 << 22, '\0')}, {"a.mtx", text}};
  EXPECT_EQ(read(gzip(pack(members))), expected);
  for (const std::string& bytes : {gzip(pack(members)), pack(members, "zip")}) {
    EXPECT_ERROR(read(bytes, {.max_filler_bytes = 1000}), LimitError, "max_filler_bytes");
  }
}

#else

TEST_F(MatrixMarketArchive, NeedsLibarchive) {
  EXPECT_ERROR(read(gzip(std::string(512, '\0').replace(257, 5, "ustar"))), FileError,
               "a.mtx: this is a tar archive, and weft was built without libarchive; unpack it");
  EXPECT_ERROR(read("PK\x03\x04"), FileError, "unpack it with unzip");
  EXPECT_ERROR(read("BZh91AY&SY"), FileError, "unpack it with bunzip2");
}

#endif

}  // namespace
}  // namespace test
