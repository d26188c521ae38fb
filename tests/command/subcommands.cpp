// What each subcommand computes and reports.
#include "command/command.hpp"

namespace test {
namespace {

using testing::ContainsRegex;
using testing::DoubleNear;

const std::string small = mm("coordinate real symmetric / 2 2 3 / 1 1 4 / 2 1 1 / 2 2 3");

TEST_F(Command, InfoDescribesAFile) {
  save("a.mtx", mm("coordinate pattern symmetric / 4 4 3 / 1 1 / 2 1 / 3 1"));
  const auto found = report("weft info a.mtx");
  const auto expected = nlohmann::json::parse(R"({
    "matrix": "a.mtx", "rows": 4, "cols": 4, "entries": 5, "field": "pattern",
    "symmetry": "symmetric", "row_min": 0, "row_mean": 1.25, "row_max": 3, "empty_rows": 1,
    "diagonals": 5, "diagonal_min": 1, "diagonal_mean": 1, "diagonal_max": 1, "diagonal_deviation": 0,
    "lower_bandwidth": 2, "upper_bandwidth": 2, "symmetric_pattern": true, "symmetric": true,
    "hermitian": true, "index_bits": 32, "offset_bits": 32, "csr_bytes": 80, "coo_bytes": 100,
    "dia_bytes": 180, "ell_bytes": 144, "sell_bytes": 1160})");
  for (const auto& [key, value] : expected.items()) EXPECT_EQ(found.at(key), value) << key;
  EXPECT_THAT(run("weft info a.mtx").out, ContainsRegex("entries +5\n.*csr +80 B\n"));
}

TEST_F(Command, SpyDrawsEachEntryAndKeepsANameAsText) {
  save("<a&\xff.mtx", mm("coordinate pattern general / 2 3 2 / 1 3 / 2 1"));
  EXPECT_EQ(run("weft info '<a&\xff.mtx' --spy a.svg").status, 0);
  const std::string svg = contents(folder / "a.svg");
  EXPECT_THAT(svg, HasSubstr(">&lt;a&amp;\uFFFD.mtx</text>"));
  EXPECT_THAT(svg, HasSubstr(R"(d="M2 0h1v1h-1zM0 1h1v1h-1z")"));
  EXPECT_THAT(run("weft info poisson2d:32 --spy -").out,
              HasSubstr("A cell is 4 x 4. Darker is denser, up to 10 entries."));
  expect_refusal("weft info poisson2d:2 --spy missing/a.svg",
                 "missing/a.svg: can't write it: No such file");
}

TEST_F(Command, APlotKeepsALogAFilesModeAndALink) {
  EXPECT_EQ(run("echo before >log; weft info hpcg:2 --spy /dev/stdout >>log").status, 0);
  EXPECT_THAT(contents(folder / "log"),
              testing::AllOf(testing::StartsWith("before\n"), HasSubstr("</svg>")));
  EXPECT_EQ(run("touch own; chmod 600 own; weft info hpcg:2 --spy own >&2; stat -c %a own").out,
            "600\n");
  EXPECT_EQ(run("ln -s far near; weft info hpcg:2 --spy near").status, 0);
  EXPECT_THAT(contents(folder / "far"), HasSubstr("</svg>"));
}

TEST_F(Command, TheThreadsChangeNeitherAMatrixNorAFault) {
  ASSERT_EQ(
      run("weft convert poisson2d:300 a.mtx && (head -2 a.mtx; tail -n +3 a.mtx | tac) >b.mtx && "
          "sed '200000s/$/x/; 220000s/^/0 /' b.mtx | gzip -1 | head -c -9 >bad")
          .status,
      0);
  for (const std::string threads : {"1", "2", "7"}) {
    const std::string team = "export OMP_NUM_THREADS=" + threads + "; ";
    EXPECT_EQ(run(team + "weft convert a.mtx - | cmp - a.mtx").status, 0) << threads;
    EXPECT_EQ(run(team + "weft convert b.mtx - | cmp - a.mtx").status, 0) << threads;
    expect_refusal(team + "weft info bad", "bad:200000: '-1x' isn't a number");
  }
}

TEST_F(Command, ConvertWritesCleanMatrixMarket) {
  save("a.mtx", mm("coordinate real symmetric / 2 2 3 / 2 1 1 / 1 1 .5 / 1 1 2.5D0"));
  EXPECT_EQ(report("weft convert a.mtx b.mtx.gz").at("entries"), 3);
  EXPECT_EQ(run("zcat b.mtx.gz").out,
            "%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 3\n1 2 1\n2 1 1\n");
  EXPECT_EQ(report("weft convert poisson2d:3 - 2>/dev/null | weft info -").at("entries"), 33);
  expect_refusal("weft convert a.mtx", "OUT is required");
}

TEST_F(Command, RcmNarrowsTheBandAndItsPermutationIsKept) {
  save("a.mtx", mm("coordinate real general / 4 4 3 / 1 4 7 / 4 2 8 / 3 3 9"));
  EXPECT_EQ(report("weft info a.mtx").at("rcm_bandwidth"), 1);
  EXPECT_EQ(report("weft convert --reorder rcm a.mtx b.mtx").at("permutation"), "b.mtx.perm");
  EXPECT_THAT(saved("b.mtx.perm"), ElementsAre(3, 2, 4, 1));
  EXPECT_THAT(contents(folder / "b.mtx"), testing::EndsWith("4 4 3\n1 1 9\n3 2 8\n4 3 7\n"));
  EXPECT_EQ(
      run("weft convert --reorder rcm a.mtx - --permutation p | cmp - b.mtx && cmp p b.mtx.perm")
          .status,
      0);
  save("tall.mtx", mm("coordinate real general / 100000 100000 0"));
  EXPECT_EQ(run("weft convert --reorder rcm tall.mtx t && grep -x 100000 t.perm").status, 0);
  expect_refusal("weft convert --reorder rcm a.mtx -", "add --permutation FILE");
  expect_refusal("weft convert --reorder rcm a.mtx c --permutation a.mtx", "would be lost");
  expect_refusal("weft convert a.mtx c --permutation p", "--permutation needs --reorder");
  save("wide.mtx", mm("coordinate real general / 1 2 1 / 1 2 7"));
  EXPECT_FALSE(report("weft info wide.mtx").contains("rcm_bandwidth"));
  expect_refusal("weft convert --reorder rcm wide.mtx c", "1 x 2, but must be square");
}

TEST_F(Command, PaddingHasALimitThatCanBeRaised) {
  expect_refusal("weft spmv poisson2d:3 --format ell --max-slots 44",
                 "45 slots for 33 entries, past the limit of 44");
  EXPECT_EQ(report("weft solve poisson2d:3 --format ell --max-slots 45").at("status"), "converged");
  expect_refusal("weft spmv poisson2d:3 --max-slots 45", "it needs a --format that pads");
}

TEST_F(Command, IndicesWidenWhenTheyMust) {
  save("a.mtx", mm("coordinate real general / 1 3000000000 1 / 1 3000000000 1"));
  EXPECT_EQ(report("weft info a.mtx").at("index_bits"), 64);
}

TEST_F(Command, GeneratedProblemsHaveTheirStencils) {
  // A row sums to the number of its neighbours that lie outside the grid.
  EXPECT_EQ(report("weft spmv poisson2d:3 -o y").at("entries"), 33);
  EXPECT_THAT(saved("y"), ElementsAre(2, 1, 2, 1, 0, 1, 2, 1, 2));
  EXPECT_EQ(report("weft spmv poisson3d:2 -o y").at("entries"), 32);
  EXPECT_EQ(saved("y"), std::vector(8, 3.0));
  EXPECT_EQ(report("weft spmv hpcg:3 -o y").at("entries"), 343);
  EXPECT_THAT(saved("y"), ElementsAre(19, 15, 19, 15, 9, 15, 19, 15, 19, 15, 9, 15, 9, 0, 9, 15, 9,
                                      15, 19, 15, 19, 15, 9, 15, 19, 15, 19));
  EXPECT_EQ(report("weft spmv hpcg:1").at("norm"), 26);

  save("x", "1\n10\n100\n1000\n");
  EXPECT_EQ(run("weft spmv poisson2d:2 --x x -o y").status, 0);
  EXPECT_THAT(saved("y"), ElementsAre(-106, -961, -601, 3890));
}

TEST_F(Command, AComplexVectorMakesARealMatrixComplex) {
  save("a.mtx", small);
  save("x.mtx", mm("array complex general / 2 1 / 1 0 / 0 1"));
  EXPECT_EQ(run("weft spmv a.mtx --x x.mtx -o y.mtx.gz").status, 0);
  EXPECT_THAT(saved<Z>("y.mtx.gz"), ElementsAre(Z{4, 1}, Z{1, 3}));
}

TEST_F(Command, PipesCarryTheMatrixInAndOnlyTheVectorOut) {
  save("a.gz", gzip(mm("coordinate complex general / 1 1 1 / 1 1 2 3")));
  for (const std::string output : {"-", "/dev/stdout"}) {
    const Outcome outcome = run("cat a.gz | weft spmv - -o " + output);
    EXPECT_EQ(outcome.out, "%%MatrixMarket matrix array complex general\n1 1\n2 3\n");
    EXPECT_THAT(outcome.err, HasSubstr("norm"));
  }
}

TEST_F(Command, JsonSurvivesNaNAndStrayBytes) {
  save("a\xFF\n\".mtx", mm("array real general / 1 1 / nan"));
  const auto found = report("weft spmv a*.mtx");
  EXPECT_EQ(found.at("matrix"), "a\xEF\xBF\xBD\n\".mtx");
  EXPECT_TRUE(found.at("norm").is_null());
}

TEST_F(Command, AnEmptyMatrixIsValidEverywhere) {
  save("a.mtx", mm("coordinate real general / 0 0 0"));
  for (const std::string subcommand : {"info", "spmv", "solve", "bench"}) {
    EXPECT_EQ(report("weft " + subcommand + " a.mtx").at("rows"), 0);
  }
}

TEST_F(Command, BenchCountsTheBytesOfCsrAndBothVectors) {
  const auto found = report("weft bench poisson2d:3");
  EXPECT_EQ(found.at("moved_bytes"), 10 * 4 + 33 * 12 + 18 * 8);
  const auto& serial = found.at("results").at(0);
  EXPECT_EQ(serial.at("space"), "serial");
  EXPECT_DOUBLE_EQ(serial.at("gb_per_second"), 580e-9 / serial.at("spmv_seconds").get<double>());
}

TEST_F(Command, WithNoGpuDevicesSaysWhy) {
  const auto found = report("CUDA_VISIBLE_DEVICES= weft devices");
  const auto& cuda = found.at("spaces").at(2);
  EXPECT_EQ(cuda.at("available"), false);
  EXPECT_TRUE(found.at("gpus").empty());
  EXPECT_THAT(cuda.at("detail"), ContainsRegex("no GPU|built without"));
  expect_refusal("CUDA_VISIBLE_DEVICES= weft solve hpcg:2 --space cuda", cuda.at("detail"));
}

}  // namespace
}  // namespace test
