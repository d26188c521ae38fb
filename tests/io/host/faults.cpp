// Files that are refused, and what the message says.
#include <array>
#include <ostream>

#include "support/files.hpp"

namespace test {
namespace {

struct BadFile {
  const char* name;
  const char* text;
  const char* message;

  friend std::ostream& operator<<(std::ostream& out, const BadFile& bad) { return out << bad.name; }
};

constexpr auto bad_files = std::to_array<BadFile>({
    {"Truncated", "coordinate real general / 2 2 3 / 1 1 4 / 2 2 5",
     "4: 3 entries expected, 2 found"},
    {"TooManyEntries", "coordinate real general / 2 2 1 / 1 1 4 / / 2 2 5",
     "5: 1 entries expected, but there are more"},
    {"SkewPattern", "coordinate pattern skew-symmetric / 2 2 1 / 2 1",
     "1: a pattern can't be skew-symmetric"},
    {"TruncatedArray", "array real general / 2 2 / 1", "3: 4 entries expected, 1 found"},
    {"IndexZero", "coordinate real general / 2 500 1 / 1 0 4",
     "3: column 0 is outside 1..500 (Matrix Market indices start at 1)"},
    {"IndexPastTheEnd", "coordinate real general / 2 2 1 / 3 1 4", "3: row 3 is outside 1..2"},
    {"NegativeIndex", "coordinate real general / 2 2 1 / -1 1 4", "3: row -1 is outside 1..2"},
    {"IndexThatWouldWrap", "coordinate real general / 2 2 1 / 18446744073709551617 1 4",
     "3: row '18446744073709551617' doesn't fit in 64 bits"},
    {"FractionalIndex", "coordinate real general / 2 2 1 / 1.5 1 4",
     "3: row '1.5' isn't a whole number"},
    {"RoundedIndex", "coordinate real general / 200000 2 1 / 1.2346e+05 1 4",
     "3: row '1.2346e+05' may have been rounded"},
    {"DecimalComma", "coordinate real general / 1 1 1 / 1 1 2,5", "3: '2,5' has a comma"},
    {"CommaSeparated", "coordinate real general / 1 1 1 / 1,1,2", "3: '1,1,2' has a comma"},
    {"LettersAfterANumber", "coordinate real general / 1 1 1 / 1 1 2.5x", "3: '2.5x' isn't a"},
    {"OldWindowsInfinity", "coordinate real general / 1 1 1 / 1 1 1.#INF", "3: '1.#INF' isn't a"},
    {"TwoSigns", "coordinate real general / 1 1 1 / 1 1 +-2", "3: '+-2' isn't a number"},
    {"CutExponent", "coordinate real general / 1 1 1 / 1 1 2e", "3: '2e' isn't a number"},
    {"UnprintableBytes", "coordinate real general / 1 1 1 / 1 1 2\x1B\xFF", "3: '2\\x1B\\xFF'"},
    {"Overflow", "coordinate real general / 1 1 1 / 1 1 1e309", "3: '1e309' overflows double"},
    {"MissingValue", "coordinate real general / 2 2 2 / 1 1 / 2 2 5",
     "3: each line of this coordinate real file must be 'ROW COLUMN VALUE', but this one has 2"},
    {"ComplexUnderARealBanner", "coordinate real general / 1 1 1 / 1 1 2 3",
     "3: each line of this coordinate real file must be 'ROW COLUMN VALUE', but this one has 4"},
    {"ValuesInAPattern", "coordinate pattern general / 1 1 1 / 1 1 2",
     "3: each line of this coordinate pattern file must be 'ROW COLUMN'"},
    {"ArrayInRows", "array real general / 2 2 / 1 2 / 3 4",
     "3: each line of this array real file must be 'VALUE'"},
    {"FractionUnderAnIntegerBanner", "coordinate integer general / 1 1 1 / 1 1 2.5",
     "3: 2.5 isn't a whole number"},
    {"ComplexReadAsReal", "coordinate complex general / 1 1 1 / 1 1 2 3",
     "2: the values are complex, but are being read as real"},
    {"BothTriangles", "coordinate real symmetric / 2 2 2 / 2 1 5 / 1 2 5",
     "4: this entry is above the diagonal and line 3's is below"},
    {"SkewDiagonal", "coordinate real skew-symmetric / 1 1 1 / 1 1 5",
     "3: the diagonal of a skew-symmetric matrix must be zero"},
    {"SymmetricButNotSquare", "coordinate real symmetric / 2 3 0",
     "2: a symmetric matrix must be square, but this is 2 x 3"},
    {"UnknownField", "coordinate quaternion general / 1 1 0",
     "1: the banner's field is 'quaternion', but must be real, integer, complex or pattern"},
    {"ShortBanner", "coordinate real / 1 1 0", "1: the banner lacks its symmetry"},
    {"LongBanner", "coordinate real general symmetric / 1 1 0", "1: the banner goes on with"},
    {"PatternArray", "array pattern general / 1 1", "1: an array can't be a pattern"},
    {"NoSizeLine", "coordinate real general / % only this", "2: the file ends before its size"},
    {"ShortSizeLine", "coordinate real general / 2 2",
     "2: the size line must be 'ROWS COLUMNS ENTRIES'"},
    {"NegativeSize", "coordinate real general / 2 -2 0", "2: the number of columns is -2"},
});

class MatrixMarketBadFile : public InFolder, public testing::WithParamInterface<BadFile> {};

TEST_P(MatrixMarketBadFile, NamesTheLineAndTheCause) {
  EXPECT_ERROR(read(mm(GetParam().text)), FileError, std::string("a.mtx:") + GetParam().message);
}

INSTANTIATE_TEST_SUITE_P(Each, MatrixMarketBadFile, testing::ValuesIn(bad_files),
                         testing::PrintToStringParamName());

using MatrixMarketFaults = InFolder;

TEST_F(MatrixMarketFaults, NoMatrixAtAll) {
  EXPECT_ERROR(read(""), FileError, "a.mtx: the file is empty");
  EXPECT_ERROR(read("2 2 1\n1 1 4\n"), FileError, "a.mtx:1: expected a banner");
  EXPECT_ERROR(read("\n1\n2\n"), FileError, "a.mtx:2: expected a banner");
  EXPECT_ERROR(read("<!DOCTYPE html>\n"), FileError, "but found '<!DOCTYPE html>'");
  EXPECT_ERROR(weft::read_matrix_market(folder), FileError, "Is a directory");
}

TEST_F(MatrixMarketFaults, ADamagedBannerIsNoComment) {
  EXPECT_ERROR(read_vector("%%MatrixMarket\u00A0vector array real general\n1\n5\n"), FileError,
               "a.mtx:1: the banner starts with 'matrixmarket\\xC2\\xA0vector'");
}

TEST_F(MatrixMarketFaults, ValuesThatTheTypeCannotHold) {
  EXPECT_ERROR(read<float>(mm("array real general / 1 1 / 1e39")), FileError,
               "a.mtx:3: '1e39' overflows float");
  EXPECT_ERROR(read(mm("coordinate real general / 1 2 2 / 1 2 1e308 / 1 2 1e308")), FileError,
               "a.mtx: the sum of the entries at row 1, column 2 overflows");
  EXPECT_ERROR(read<Z>(mm("coordinate complex hermitian / 1 1 1 / 1 1 2 3")), FileError,
               "a.mtx:3: the diagonal of a hermitian matrix must be real");
}

TEST_F(MatrixMarketFaults, AMatrixIsNoVector) {
  EXPECT_ERROR(read_vector(mm("coordinate real general / 2 2 0")), FileError,
               "a.mtx:2: expected a vector, but this is a 2 x 2 matrix");
  EXPECT_ERROR(read_vector("1\n2 3\n"), FileError, "a.mtx:2: each line of a bare column");
}

TEST_F(MatrixMarketFaults, SizesPastTheIndexTypes) {
  EXPECT_ERROR(read(mm("coordinate real general / 1 2147483648 0")), LimitError,
               "a.mtx:2: 1 x 2147483648 is past what 32-bit indices reach");
  EXPECT_ERROR(read(mm("array real general / 65536 65536")), LimitError,
               "a.mtx:2: 4294967296 entries are past what 32-bit offsets reach");
  EXPECT_ERROR(read(mm("array real general / 4294967296 4294967296")), LimitError,
               "more than any memory holds");
}

TEST_F(MatrixMarketFaults, SizesPastTheMemory) {
  const auto read_wide = [&](const std::string& sizes) {
    return weft::read_matrix_market<double, std::int64_t>(
        file(mm("coordinate real general / " + sizes)));
  };
  EXPECT_ERROR(read_wide("9 9 9223372036854775807"), LimitError, "max_memory_bytes");
  EXPECT_ERROR(read_wide("9223372036854775807 9 0"), LimitError, "max_memory_bytes");
  EXPECT_ERROR(read(mm("coordinate real general / 1000000 1 0"), {.max_memory_bytes = 1 << 20}),
               LimitError, "takes 4 MiB of memory, but the limit is 1 MiB");
  EXPECT_ERROR(read_vector(mm("array real general / 1000000000000000 1")), LimitError,
               "max_memory_bytes");
  EXPECT_ERROR(read_vector("1\n2\n3\n", {.max_memory_bytes = 16}), LimitError, "max_memory_bytes");
}

TEST_F(MatrixMarketFaults, TheLineLimitIsExactAndCanBeRaised) {
  const std::string text = mm("array real general / 1 1 /%" + std::string(1 << 20, 'x') + " / 5");
  EXPECT_ERROR(read(text), LimitError, "a.mtx:3: the line is longer than 1048576 bytes");
  EXPECT_EQ(read(text, {.max_line_bytes = (1 << 20) + 1}), (Dense<>{{5}}));
  EXPECT_ERROR(weft::read_matrix_market("/dev/zero"), LimitError, "/dev/zero:1: the line is");
  EXPECT_ERROR(read(text, {.max_line_bytes = 0}), ArgumentError, "max_line_bytes is 0");
}

TEST_F(MatrixMarketFaults, FillerIsLimitedButEntriesAreNot) {
  const weft::ReadOptions options{.max_filler_bytes = 1000};
  const std::string blank(2000, '\n');
  const std::string matrix = mm("array real general / 1 1 / 5");
  EXPECT_ERROR(read(gzip(blank + matrix), options), LimitError, "max_filler_bytes");
  EXPECT_ERROR(read(gzip(matrix + blank), options), LimitError, "max_filler_bytes");

  std::string column;
  for (int i = 0; i < 2000; ++i) column += "1\n%\n";
  EXPECT_EQ(read_vector(column, options).size(), 2000);
}

}  // namespace
}  // namespace test
