// Help, and the one line and status 2 that bad input gets.
#include "command/command.hpp"

namespace test {
namespace {

TEST_F(Command, HelpAndVersionSucceed) {
  const Outcome version = run("weft --version");
  EXPECT_EQ(version.status, 0);
  EXPECT_EQ(version.out, "weft " WEFT_VERSION_STRING "\n");
  const Outcome help = run("weft solve --help");
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--precond none|jacobi"));
}

TEST_F(Command, ListsAreTablesInPlainText) {
  const Outcome bench = run("weft bench poisson2d:3 --space serial");
  EXPECT_THAT(bench.out,
              testing::ContainsRegex("space +library +layout.*GB/s.*\nserial +weft +csr "));
}

TEST_F(Command, BadUsage) {
  expect_refusal("weft", "name a subcommand");
  expect_refusal("weft invert", "invert");
  expect_refusal("weft solve", "MATRIX is required; see 'weft solve --help'");
  expect_refusal("weft solve hpcg:2 --fast", "--fast");
  expect_refusal("weft solve hpcg:2 --precond magic", "'magic', but must be none or jacobi");
  expect_refusal("weft solve hpcg:2 --rtol nan", "--rtol is 'nan'");
  expect_refusal("weft solve hpcg:2 --rtol 0,1", "--rtol is '0,1'");
  expect_refusal("weft solve hpcg:2 --max-iters=-1", "--max-iters is '-1'");
  expect_refusal("weft solve hpcg:2 --rhs ''", "--rhs is empty");
  expect_refusal("weft solve - --rhs -", "only one input");
}

TEST_F(Command, BadProblems) {
  expect_refusal("weft info poisson2d:0", "at least 1");
  expect_refusal("weft info poisson2d:1e3", "whole number");
  expect_refusal("weft info poisson4d:3", "poisson2d:N, poisson3d:N or hpcg:N");
  expect_refusal("weft info hpcg:100000", "MiB of memory");
  expect_refusal("weft info poisson2d:4294967296", "more entries than any memory holds");
  expect_refusal("weft info hpcg:99999999999999999999", "more entries than any memory holds");
}

TEST_F(Command, BadFiles) {
  save("a.mtx", mm("coordinate real general / 2 500 1 / 1 0 4"));
  save("x", "1\n2\n3\n");
  expect_refusal("weft info a.mtx", "a.mtx:3: column 0 is outside 1..500");
  expect_refusal("weft info - <a.mtx", "standard input:3: column 0");
  expect_refusal("weft info 'two\nlines.mtx'", "two?lines.mtx: can't open it");
  expect_refusal("weft solve a.mtx", "a.mtx is 2 x 500, but solve needs a square matrix");
  expect_refusal("weft spmv poisson2d:2 --x x",
                 "x: the vector has 3 elements, but the matrix needs 4");
}

TEST_F(Command, LimitsCanBeSet) {
  save("a.mtx", mm("array real general / 1 1 / 5"));
  expect_refusal("weft info a.mtx --max-line-bytes 10", "a.mtx:1: the line is longer than 10");
  expect_refusal("weft solve poisson2d:100 --max-memory-bytes 700000", "and 10 vectors take");
}

TEST_F(Command, TheMemoryLimitCoversAllThatASubcommandBuilds) {
  save("tall.mtx", mm("coordinate real general / 50000000 50000000 1 / 1 1 1"));
  expect_refusal("weft info tall.mtx --max-memory-bytes 210000000", "the limit is 200 MiB");
  // Each has room for its matrix and vectors, but not for what it makes of them.
  save("a.mtx", mm("coordinate real general / 1000000 1000000 1 / 1 1 1"));
  expect_refusal("weft info a.mtx --max-memory-bytes 13000000", "this takes");
  const std::string problem = " hpcg:20 --space serial --max-memory-bytes 2900000";
  EXPECT_EQ(report("weft spmv" + problem).at("rows"), 8000);
  expect_refusal("weft spmv --format ell" + problem, "the limit is 2 MiB (--max-memory-bytes)");
  expect_refusal("weft solve --precond ilu0" + problem, "the limit is 2 MiB (--max-memory-bytes)");
  expect_refusal("weft bench" + problem, "the limit is 2 MiB (--max-memory-bytes)");
}

TEST_F(Command, RunawayInputIsRefusedWithinAGigabyte) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "ASan can't start under ulimit -d";
#endif
  const std::string capped = "ulimit -d 1000000; export OMP_NUM_THREADS=2; ";
  save("promise.mtx", mm("coordinate real general / 9 9 900000000 / 1 1 1"));
  save("head.mtx", mm("coordinate real general / 9 9 9"));
  expect_refusal(capped + "weft info promise.mtx", "the limit is 976 MiB");
  expect_refusal(capped + "weft info poisson3d:400", "the limit is 976 MiB");
  expect_refusal(capped + "weft info /dev/zero", "the line is longer");
  expect_refusal(capped + "(cat head.mtx; yes '1 1 1') 2>/dev/null | weft info -",
                 "there are more");
  expect_refusal(capped + "(cat head.mtx; yes '% and so on') 2>/dev/null | weft info -",
                 "comments or blank space");
  expect_refusal(capped + "(cat head.mtx; yes '') 2>/dev/null | gzip -1 2>/dev/null | weft info -",
                 "comments or blank space");
}

TEST_F(Command, ALongReadShowsItsProgressOnATerminalAlone) {
  save("slowly.sh",
       "echo '%%MatrixMarket matrix coordinate real general'; echo 9 9 200000\n"
       "yes '1 1 1' | head -100000; sleep 0.5; yes '1 1 1' | head -100000\n");
  EXPECT_EQ(run("sh slowly.sh 2>/dev/null | weft info -").err, "");
  if (run("command -v script").status != 0) GTEST_SKIP() << "a terminal needs script(1)";
  const Outcome shown = run("script -qec \"sh slowly.sh | '" WEFT_COMMAND "' info -\" /dev/null");
  EXPECT_THAT(shown.out,
              testing::ContainsRegex("reading: [0-9]+ of 200000 entries.*\r.\\[Kmatrix"));
}

TEST_F(Command, ASolveThatATerminalWatchesGivesTheSameBits) {
  if (run("command -v script").status != 0) GTEST_SKIP() << "a terminal needs script(1)";
  const std::string solve = " solve poisson2d:150 --precond jacobi --space serial --output ";
  EXPECT_GT(report("weft" + solve + "plain.mtx").at("iterations"), 240);  // the monitor's interval
  EXPECT_EQ(run("script -qec \"'" WEFT_COMMAND "'" + solve + "watched.mtx\" /dev/null").status, 0);
  EXPECT_EQ(contents(folder / "watched.mtx"), contents(folder / "plain.mtx"));
}

}  // namespace
}  // namespace test
