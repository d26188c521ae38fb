// What the command does on the space that this file is built for, against Serial.
#include "command/command.hpp"

namespace test {
namespace {

class CommandOnSpace : public Command {
 protected:
  void expect_same_bytes(const std::string& arguments) const {
    const Outcome serial = run("OMP_NUM_THREADS=1 weft " + arguments + " --space serial -o -");
    const Outcome other = run("OMP_NUM_THREADS=3 weft " + arguments + " --space " + name + " -o -");
    EXPECT_EQ(serial.status, 0) << serial.err;
    EXPECT_EQ(other.status, 0) << other.err;
    EXPECT_THAT(serial.out, testing::StartsWith("%%MatrixMarket matrix array"));
    EXPECT_TRUE(serial.out == other.out) << arguments;
  }

  const std::string name = Space::name;
};

TEST_F(CommandOnSpace, GeneratedProblemsGiveTheSameBytes) {
  weft::write_matrix_market(folder / "x.mtx", on_space(random_values(8000, 1)));
  expect_same_bytes("spmv hpcg:20 --x x.mtx");
  expect_same_bytes("solve poisson3d:20 --rhs x.mtx");
  expect_same_bytes("solve poisson2d:70 --precond none");
  for (const std::string precond : {"block-jacobi", "chebyshev", "sgs", "ilu0", "ic0", "amg"}) {
    expect_same_bytes("solve hpcg:12 --precond " + precond);
  }
  expect_same_bytes("solve hpcg:12 --solver bicgstab");
  expect_same_bytes("solve hpcg:12 --solver gmres --restart 4");
}

TEST_F(CommandOnSpace, TakesEachFormatAndEachOperation) {
  save("a.mtx", mm("coordinate complex general / 1 2 2 / 1 1 1 2 / 1 2 0 3"));
  const std::string line = "weft spmv a.mtx -o - --space " + name;
  for (const weft::Format format : weft::all_formats) {
    EXPECT_THAT(run(line + " --format " + to_string(format)).out, testing::EndsWith("1 1\n1 5\n"));
  }
  EXPECT_THAT(run(line + " --op transpose").out, testing::EndsWith("2 1\n1 2\n0 3\n"));
  EXPECT_THAT(run(line + " --op adjoint --format tuned").out,
              testing::EndsWith("2 1\n1 -2\n0 -3\n"));
}

TEST_F(CommandOnSpace, NaNGivesTheSameBytes) {
  save("a.mtx", mm("array real general / 2 2 / inf / -nan / -inf / 1"));
  expect_same_bytes("spmv a.mtx");
}

TEST_F(CommandOnSpace, ReferenceMatricesGiveTheSameBytes) {
  const char* matrices = std::getenv("WEFT_MATRIX_DIR");
  if (matrices == nullptr || *matrices == '\0') GTEST_SKIP() << "WEFT_MATRIX_DIR isn't set";
  expect_same_bytes("solve \"$WEFT_MATRIX_DIR/real/bcsstk18.mtx.gz\"");
  expect_same_bytes("solve \"$WEFT_MATRIX_DIR/real/mhd1280b.mtx.gz\"");
  expect_same_bytes("spmv \"$WEFT_MATRIX_DIR/real/memplus.mtx.gz\"");
}

TEST_F(CommandOnSpace, BenchTimesTheSpaceAndItsVendorLibrary) {
  const auto found = report("weft bench poisson2d:30 --space " + name);
  const auto& results = found.at("results");
  const bool has_peer = name == "cuda" && !found.contains("cusparse_error");
  ASSERT_EQ(results.size(), has_peer ? 3 : 2);
  const auto& tuned = results.at(1);
  const double gain =
      results.at(0).at("spmv_seconds").get<double>() - tuned.at("spmv_seconds").get<double>();
  EXPECT_EQ(tuned.at("layout"), "tuned");
  EXPECT_EQ(tuned.at("pays_after"),
            gain > 0 ? nlohmann::json(std::ceil(tuned.at("setup_seconds").get<double>() / gain))
                     : nlohmann::json("never"));
  EXPECT_EQ(results.front().at("space"), name);
  EXPECT_EQ(results.back().at("library"), has_peer ? "cusparse" : "weft");
  EXPECT_DOUBLE_EQ(results.front().at("speedup"),
                   results.at(has_peer ? 2 : 0).at("spmv_seconds").get<double>() /
                       results.front().at("spmv_seconds").get<double>());
}

TEST_F(CommandOnSpace, DevicesListsTheSpace) {
  const auto found = report("weft devices");
  EXPECT_EQ(std::ranges::count_if(found.at("spaces"),
                                  [&](const nlohmann::json& space) {
                                    return space.at("space") == name &&
                                           space.at("available") == true;
                                  }),
            1);
  if (name == "cuda") {
    const auto& gpu = found.at("gpus").at(0);
    for (const char* key : {"max_threads_per_block", "multiprocessors", "shared_per_block_bytes",
                            "free_memory_bytes", "total_memory_bytes"}) {
      EXPECT_GT(gpu.at(key), 0) << key;
    }
    EXPECT_GE(gpu.at("pool_reserved_bytes"), gpu.at("pool_used_bytes"));
  }
}

}  // namespace
}  // namespace test
