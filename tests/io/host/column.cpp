// A vector with no banner, as programs and spreadsheets save one column.
#include "support/files.hpp"

namespace test {
namespace {

using MatrixMarketColumn = InFolder;

TEST_F(MatrixMarketColumn, MayHaveATitleQuotesAndTrailingSeparators) {
  for (const char* text : {
           "x\n1.5\n-2\n3\n",
           "\"1.5\"\n\"-2\"\n\" 3 \"",
           "1.5,\n-2,\n3,\n",
           "1.5;;\n-2;;\n3;;\n;;\n\n",
           "\xEF\xBB\xBF\"Load, in kN\",\r\n\"1.5\",\r\n\"-2\",\r\n\"3\",\r\n",
           "b\r\r\n1.5\r\r\n-2\r\r\n3\r\r\n",
           "\n# made by hand\nforce 2 (N)\n1.5 % first\n#note\n-2, # second\n#7\n3\n",
           "######\n\u03C3_11\n1.5\n-2\n3\n",
           "x\n\n1.5\n \n-2\n\n3\n",
           "inflow\n1.5\n-2\n3\n",
       }) {
    EXPECT_THAT(read_vector(text), ElementsAre(1.5, -2, 3)) << text;
    EXPECT_THAT(read_vector<float>(text), ElementsAre(1.5, -2, 3)) << text;
  }
  EXPECT_THAT(read_vector("Inf\n1\n"), ElementsAre(inf, 1));
}

TEST_F(MatrixMarketColumn, ASpreadsheetsErrorIsNoComment) {
  for (const std::string cell : {"#N/A", "#DIV/0!", "#VALUE!", "#NAME?", "#NV", "#n/a", "#N/A N/A",
                                 "#REF!,", "\"#NUM!\"", "#\u0417\u041D\u0410\u0427!"}) {
    EXPECT_ERROR(read_vector("1.5\n" + cell + "\n3\n"), FileError, "a.mtx:2: '#") << cell;
    EXPECT_ERROR(read_vector("x\n" + cell + "\n3\n"), FileError, "a.mtx:2: '#") << cell;
    EXPECT_ERROR(read_vector(cell + "\n3\n"), FileError, "a.mtx:1: '#") << cell;
    EXPECT_ERROR(read_vector("3\n" + cell), FileError, "a spreadsheet's error") << cell;
  }
  EXPECT_ERROR(read_vector("1.5\n####\n3\n"), FileError, "a.mtx:2: '####'");
  // A banner states the length, so there a comment may say anything.
  EXPECT_THAT(read_vector("#TODO\n" + mm("array real general / 1 1 / #TODO / 5")), ElementsAre(5));
}

TEST_F(MatrixMarketColumn, AFirstValueThatIsDamagedOrMissingIsNoTitle) {
  for (const std::string cell :
       {"NA", "n/a", "NULL", "None", "<NA>", "TRUE", "Err:502", "-", "?", "\u2014", "1.5x",
        "\uFF15", "$5", "5%", "\u20AC5", "1,5", "\"1,500\""}) {
    EXPECT_ERROR(read_vector(cell + "\n3\n"), FileError, "a.mtx:1: '") << cell;
    EXPECT_ERROR(read_vector("x\n" + cell + "\n3\n"), FileError, "a.mtx:2: '") << cell;
  }
  EXPECT_ERROR(read_vector("x\nunknown\n3\n"), FileError, "and then 'unknown', which is no number");
  EXPECT_ERROR(read_vector("x\n"), FileError, "a.mtx:1: expected a banner");
}

TEST_F(MatrixMarketColumn, AnEmptyCellIsRefused) {
  for (const char* text : {"1.5,\n,\n3,\n", "1.5;\r\n ;\r\n3", "x,\n,\n3,\n", "1.5\n\"\"\n"}) {
    EXPECT_ERROR(read_vector(text), FileError, "a.mtx:2: the column has an empty cell") << text;
  }
  const std::string across_blocks = "1\n,\n" + std::string(1'000'000, '\n') + "2\n";
  EXPECT_ERROR(read_vector(across_blocks), FileError, "a.mtx:2: the column has an empty cell");
}

TEST_F(MatrixMarketColumn, ALineEndBetweenTwoReadsIsNoEmptyCell) {
  for (const std::string line : {"1\r\n", "12\r\r\n", "12\r"}) {
    std::string text;
    for (int i = 0; i < 400'000; ++i) text += line;
    EXPECT_EQ(read_vector(text).size(), 400'000);
  }
}

TEST_F(MatrixMarketColumn, ASecondColumnIsRefused) {
  for (const char* text : {"1\n2,5\n", "1\n2;5\n", "1\n,5\n", "1\n\"2\",\"5\"\n", "1\n2,#N/A\n"}) {
    EXPECT_ERROR(read_vector(text), FileError, "a.mtx:2: ") << text;
  }
}

TEST_F(MatrixMarketColumn, ABannersSizeLineIsNoValue) {
  const std::string body = "MatrixMarket vector array real general\n2\n4\n6\n";
  EXPECT_ERROR(read_vector(body), FileError, "a.mtx:1: ");
  EXPECT_ERROR(read_vector("b\n%%" + body), FileError, "a.mtx:1: 'b' comes before the banner");
  EXPECT_ERROR(read_vector("b\n% a\n%%" + body), FileError, "a.mtx:3: a banner starts with");
}

}  // namespace
}  // namespace test
