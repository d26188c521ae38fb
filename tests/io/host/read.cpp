// Files that are read, and what they mean.
#include <sys/wait.h>

#include <algorithm>
#include <string_view>
#include <thread>
#include <utility>

#include "support/files.hpp"

namespace test {
namespace {

using MatrixMarketRead = InFolder;
using Header = weft::MatrixMarketHeader;

TEST_F(MatrixMarketRead, AnyLineEnd) {
  for (const char* end : {"\n", "\r\n", "\r", "\r\r\n"}) {
    const std::string text = weft::detail::message("%%MatrixMarket matrix coordinate real general",
                                                   end, "1 2 1", end, "1 2 6.5");
    EXPECT_EQ(read(text), (Dense<>{{0, 6.5}}));
    EXPECT_EQ(read(text + end), (Dense<>{{0, 6.5}}));
  }
}

TEST_F(MatrixMarketRead, FreeLayout) {
  const std::string text = mm("COORDINATE Real General / % / / 2 2 1 / / 2 1 9");
  const Dense<> expected{{0, 0}, {9, 0}};
  EXPECT_EQ(read(text), expected);
  EXPECT_EQ(read("  \t" + text), expected);
  EXPECT_EQ(read(text.substr(1)), expected);
  EXPECT_EQ(read("\n% MatrixMarket file from a mesher\n" + text + "% the end\n\n"), expected);
  EXPECT_EQ(read(mm("coordinate real general / 2\t2\t1 % sizes / # note / 2 \t1\t9\t% nine")),
            expected);
}

TEST_F(MatrixMarketRead, PatternEntriesAreOnes) {
  EXPECT_EQ(read(mm("coordinate pattern general / 2 3 2 / 1 3 / 2 1")),
            (Dense<>{{0, 0, 1}, {1, 0, 0}}));
}

TEST_F(MatrixMarketRead, EitherTriangleIsMirrored) {
  for (const std::string entry : {"2 1 5", "1 2 5"}) {
    const auto A =
        weft::read_matrix_market(file(mm("coordinate real symmetric / 2 2 2 / 1 1 3 / " + entry)));
    EXPECT_EQ(dense(A), (Dense<>{{3, 5}, {5, 0}}));
    EXPECT_EQ(A.entries(), 3);
  }
  EXPECT_EQ(read(mm("coordinate integer skew-symmetric / 2 2 1 / 1 2 5")),
            (Dense<>{{0, 5}, {-5, 0}}));
}

TEST_F(MatrixMarketRead, OnlyHermitianConjugates) {
  EXPECT_EQ(read<Z>(mm("coordinate complex hermitian / 2 2 2 / 1 1 3 0 / 2 1 1 2")),
            (Dense<Z>{{3, {1, -2}}, {{1, 2}, 0}}));
  EXPECT_EQ(read<Z>(mm("coordinate complex symmetric / 2 2 1 / 2 1 1 2")),
            (Dense<Z>{{0, {1, 2}}, {{1, 2}, 0}}));
}

TEST_F(MatrixMarketRead, RoundingOnADiagonalIsDropped) {
  const auto hermitian = [&](const std::string& body) {
    return read<Z>(mm("coordinate complex hermitian / " + body));
  };
  EXPECT_EQ(hermitian("1 1 1 / 1 1 2 1e-18"), (Dense<Z>{{2}}));
  EXPECT_EQ(hermitian("1 1 1 / 1 1 -2e30 3e14"), (Dense<Z>{{-2e30}}));
  EXPECT_EQ(read<Z>(mm("array complex hermitian / 1 1 / 2 -6e-8")), (Dense<Z>{{2}}));
  // This diagonal has cancelled, and the rest of its row gives the scale.
  EXPECT_EQ(hermitian("2 2 2 / 1 1 0 1e-17 / 2 1 0 3"), (Dense<Z>{{0, {0, -3}}, {{0, 3}, 0}}));
  EXPECT_EQ(read(mm("coordinate real skew-symmetric / 2 2 2 / 2 1 5 / 2 2 1e-16")),
            (Dense<>{{0, -5}, {5, 0}}));

  for (const char* entry : {"1 1 2 1e-5", "1 1 1e-18 1e-18", "1 1 2 nan"}) {
    EXPECT_ERROR(hermitian(std::string("2 2 2 / 2 2 1e30 0 / ") + entry), FileError,
                 "a.mtx:4: the diagonal of a hermitian matrix must be real");
  }
  EXPECT_ERROR(read_vector<Z>(mm("array complex hermitian / 1 1 / 2 3")), FileError,
               "must be real");
}

TEST_F(MatrixMarketRead, RealFileAsComplex) {
  EXPECT_EQ(read<Z>(mm("coordinate real general / 1 1 1 / 1 1 3")), (Dense<Z>{{Z{3, 0}}}));
}

TEST_F(MatrixMarketRead, ArraysGoDownTheirColumns) {
  EXPECT_EQ(read(mm("array real general / 2 3 / 1 / 2 / 3 / 4 / 5 / 6")),
            (Dense<>{{1, 3, 5}, {2, 4, 6}}));
  EXPECT_EQ(read(mm("array real symmetric / 2 2 / 1 / 2 / 3")), (Dense<>{{1, 2}, {2, 3}}));
  EXPECT_EQ(read(mm("array real skew-symmetric / 3 3 / 1 / 2 / 3")),
            (Dense<>{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}}));
}

TEST_F(MatrixMarketRead, RowsAreSortedDuplicatesSummedInOrderAndZerosKept) {
  const auto A = weft::read_matrix_market(file(mm(
      "coordinate real general / 3 3 6 / 3 3 1e17 / 3 1 0 / 3 3 -1e17 / 1 2 4 / 3 3 1 / 1 1 5")));
  EXPECT_THAT(to_host(A.offsets()), ElementsAre(0, 2, 2, 4));
  EXPECT_THAT(to_host(A.columns()), ElementsAre(0, 1, 0, 2));
  EXPECT_THAT(to_host(A.values()), ElementsAre(5, 4, 0, 1));
}

TEST_F(MatrixMarketRead, EntriesThatComeByRowMayBeUnsortedAndSkipRows) {
  const auto A = weft::read_matrix_market(
      file(mm("coordinate real general / 5 3 5 / 2 3 1 / 2 1 2 / 2 3 4 / 4 2 8 / 4 2 8")));
  EXPECT_THAT(to_host(A.offsets()), ElementsAre(0, 0, 2, 2, 3, 3));
  EXPECT_THAT(to_host(A.columns()), ElementsAre(0, 2, 1));
  EXPECT_THAT(to_host(A.values()), ElementsAre(2, 5, 16));
}

TEST_F(MatrixMarketRead, TheOrderOfRowsMayBreakBetweenTwoBlocks) {
  const std::string comment = "%" + std::string(600'000, '-');
  EXPECT_EQ(read(mm("coordinate real general / 2 1 2 / 2 1 4 / " + comment + " / 1 1 3")),
            (Dense<>{{3}, {4}}));
}

TEST_F(MatrixMarketRead, ComplexDuplicatesAreSummed) {
  EXPECT_EQ(read<Z>(mm("coordinate complex general / 1 1 2 / 1 1 1 2 / 1 1 3 -5")),
            Dense<Z>{{Z(4, -3)}});
}

TEST_F(MatrixMarketRead, ProgressIsToldAndMayEndTheRead) {
  const std::string two = mm("coordinate real general / 2 2 2 / 1 1 4 / 2 2 5");
  std::vector<std::int64_t> last;
  (void)read(two,
             {.progress = [&](std::int64_t done, std::int64_t listed) { last = {done, listed}; }});
  EXPECT_THAT(last, ElementsAre(2, 2));
  const auto stop = [](std::int64_t /*done*/, std::int64_t /*listed*/) { throw std::bad_alloc(); };
  EXPECT_ERROR(read(two, {.progress = stop}), OutOfMemoryError, "a.mtx: out of host memory");
}

TEST_F(MatrixMarketRead, ProgressOfALongReadRisesOnTheCallersThread) {
  std::string column;
  for (int i = 0; i < 1'000'000; ++i) column += "1.5\n";
  std::vector<std::int64_t> told;
  const auto tell = [&, caller = std::this_thread::get_id()](std::int64_t done, std::int64_t) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    told.push_back(done);
  };
  (void)read_vector(column, {.progress = tell});
  ASSERT_GE(told.size(), 3);
  EXPECT_TRUE(std::ranges::is_sorted(told));
  EXPECT_EQ(told.back(), 1'000'000);
}

TEST_F(MatrixMarketRead, EmptyShapesAreKept) {
  for (const auto& [rows, cols] : {std::pair{0, 0}, {0, 3}, {3, 0}, {3, 4}}) {
    const auto A = weft::read_matrix_market(
        file(mm(weft::detail::message("coordinate real general / ", rows, " ", cols, " 0"))));
    EXPECT_THAT((std::vector{A.rows(), A.cols(), A.entries()}), ElementsAre(rows, cols, 0));
  }
}

TEST_F(MatrixMarketRead, NumberSpellings) {
  EXPECT_THAT(read_vector(".5\n-.25\n7.\n+2.5\n2.5D-03\n1q2\n1.5+100\n-1.5-100\n0x1.8p1\n007\n"),
              ElementsAre(0.5, -0.25, 7, 2.5, 0.0025, 100, 1.5e100, -1.5e-100, 3, 7));
  EXPECT_THAT(read_vector("inf\n-Infinity\n+INF\nNaN\n-nan\n"),
              ElementsAre(inf, -inf, inf, IsNan(), IsNan()));
  EXPECT_EQ(read(mm("coordinate real general / 1.0 2.0 +1 / 1.00 2.000000e+00 3")),
            (Dense<>{{0, 3}}));
}

TEST_F(MatrixMarketRead, TinyValuesRoundToZero) {
  EXPECT_TRUE(same_bits(read_vector("1e-400\n-1e-99999999999\n5e-324\n"), {0.0, -0.0, 5e-324}));
  EXPECT_THAT(read_vector<float>("1e-60\n"), ElementsAre(0));
}

TEST_F(MatrixMarketRead, FloatsAreRoundedOnce) {
  // Just above halfway between two floats, and exactly halfway once it is a double.
  EXPECT_THAT(read_vector<float>("1.00000005960464477539062500001\n"), ElementsAre(1 + 0x1p-23F));
}

TEST_F(MatrixMarketRead, Vectors) {
  const auto expected = ElementsAre(4, 0, 6);
  EXPECT_THAT(read_vector(mm("array real general / 3 1 / 4 / 0 / 6")), expected);
  EXPECT_THAT(read_vector(mm("array integer general / 1 3 / 4 / 0 / 6")), expected);
  EXPECT_THAT(read_vector(mm("coordinate real general / 3 1 3 / 3 1 2 / 1 1 4 / 3 1 4")), expected);
  EXPECT_THAT(read_vector("%%MatrixMarket vector array real general\n3\n4\n0\n6\n"), expected);
  EXPECT_THAT(read_vector("%%MatrixMarket vector coordinate real general\n3 2\n1 4\n3 6\n"),
              expected);
  EXPECT_THAT(read_vector("# saved by NumPy\n4\n0\n6"), expected);
  EXPECT_EQ(read("%%MatrixMarket vector array real general\n2\n4\n6\n"), (Dense<>{{4}, {6}}));
}

TEST_F(MatrixMarketRead, TheHeaderComesBeforeTheChoiceOfTypes) {
  weft::MatrixMarketFile opened(file(mm("coordinate complex hermitian / 2 2 1 / 2 1 1 2")));
  const Header header = opened.header();
  EXPECT_EQ(header.format, Header::Format::coordinate);
  EXPECT_EQ(header.field, Header::Field::complex);
  EXPECT_STREQ(to_string(header.symmetry), "hermitian");
  EXPECT_THAT((std::vector{header.rows, header.cols, header.entries}), ElementsAre(2, 2, 1));
  EXPECT_EQ(weft::read_matrix_market<Z>(std::move(opened)).entries(), 2);
  // NOLINTNEXTLINE(bugprone-use-after-move): that is the misuse under test
  EXPECT_ERROR(weft::read_matrix_market<Z>(std::move(opened)), ArgumentError, "read already");
  opened = weft::MatrixMarketFile(file(mm("coordinate real general / 3 1 1 / 2 1 5")));
  EXPECT_EQ(opened.header().rows, 3);
  EXPECT_EQ(weft::read_matrix_market<double>(std::move(opened)).rows(), 3);
}

TEST_F(MatrixMarketRead, WideIndices) {
  const auto A = weft::read_matrix_market<float, std::int64_t>(
      file(mm("coordinate real general / 1 5000000000 1 / 1 4999999999 2")));
  EXPECT_EQ(A.cols(), 5'000'000'000);
  EXPECT_THAT(to_host(A.columns()), ElementsAre(4'999'999'998));
}

TEST_F(MatrixMarketRead, AnyKindOfPath) {
  const std::string name = file(mm("array real general / 1 1 / 2"));
  EXPECT_EQ(weft::read_matrix_market(name).entries(), 1);
  EXPECT_EQ(weft::read_matrix_market(name.c_str()).entries(), 1);
  EXPECT_EQ(weft::read_matrix_market(std::string_view(name)).entries(), 1);
  EXPECT_ERROR(weft::read_matrix_market("no-such.mtx"), FileError,
               "no-such.mtx: can't open it: No such file");
}

TEST_F(MatrixMarketRead, AForkedChildReadsAndWrites) {
  constexpr int n = 200'000;
  std::string text = mm(weft::detail::message("coordinate real general / ", n, " 1 ", n));
  for (int row = n; row > 0; --row) text += weft::detail::message(row, " 1 ", row, "\n");
  const auto is_right = [](const std::filesystem::path& name) {
    const auto A = weft::read_matrix_market(name);
    return A.entries() == n && A.values()[0] == 1 && A.values()[n - 1] == n;
  };
  ASSERT_TRUE(is_right(file(text)));
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);  // turns a hang into a failure
    weft::write_matrix_market(folder / "b.mtx.gz", weft::read_matrix_market(path));
    _exit(is_right(folder / "b.mtx.gz") ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

TEST_F(MatrixMarketRead, ManyBlocksGiveWhatOneLoopWould) {
  constexpr int n = 700;
  constexpr int listed = 100'000;
  const std::vector<double> values = random_values(listed, 1);
  std::mt19937 engine(2);
  Dense<> expected(n, std::vector<double>(n));
  std::string text = mm(weft::detail::message("coordinate real symmetric / 700 700 ", listed));
  for (const double value : values) {
    const auto i = engine() % n;
    const auto j = engine() % (i + 1);
    text += weft::detail::message(i + 1, " ", j + 1, " ", value, "\r\n");
    expected[j][i] = expected[i][j] += value;
  }
  EXPECT_TRUE(read(text) == expected);
  EXPECT_ERROR(read(text + "1 1 1\n"), FileError, "a.mtx:100003: 100000 entries expected");

  const std::size_t middle = text.find('\n', text.size() / 2) + 1;
  const auto line = std::count(text.data(), text.data() + middle, '\n') + 1;
  EXPECT_ERROR(read(text.insert(middle, "1 1 one\n") + "1 1 two\n"), FileError,
               weft::detail::message("a.mtx:", line, ": 'one' isn't a number"));
}

}  // namespace
}  // namespace test
