#include "command/command.hpp"

namespace test {
namespace {

using Eigs = Command;

constexpr const char* bar_of_four =
    "%%MatrixMarket matrix coordinate real symmetric\n4 4 7\n1 1 2\n2 1 -1\n2 2 2\n3 2 -1\n3 3 "
    "2\n4 3 -1\n4 4 2\n";

auto has_values(const std::vector<double>& values) {
  return testing::ResultOf(
      [](const nlohmann::json& found) { return found["eigenvalues"].get<std::vector<double>>(); },
      testing::Pointwise(testing::DoubleNear(1e-6), values));
}

TEST_F(Eigs, FindsEitherEndInAscendingOrder) {
  save("a.mtx", bar_of_four);
  EXPECT_THAT(report("weft eigs a.mtx -k 3"), has_values({0.381966, 1.381966, 2.618034}));
  EXPECT_THAT(report("weft eigs a.mtx -k 2 --largest"), has_values({2.618034, 3.618034}));
  EXPECT_THAT(report("weft eigs a.mtx --mass a.mtx"), has_values({1, 1, 1, 1}));
  // 4 - 4 cos(pi / 41), and then twice 4 - 2 cos(pi / 41) - 2 cos(2 pi / 41).
  const auto square = report("weft eigs poisson2d:40 -k 3");
  EXPECT_THAT(square, has_values({0.0117368, 0.0293076, 0.0293076}));
  EXPECT_LT(square["iterations"], 40);
}

TEST_F(Eigs, ShiftsMultigridBelowNegativeEigenvalues) {
  std::string text = "%%MatrixMarket matrix coordinate real symmetric\n1000 1000 1999\n1 1 1.99\n";
  for (int i = 2; i <= 1000; ++i) {
    const std::string row = std::to_string(i) + " ";
    text += row + row + "1.99\n";
    text += row + std::to_string(i - 1) + " -1\n";
  }
  save("a.mtx", text);
  const auto found = report("weft eigs a.mtx -k 2");
  EXPECT_THAT(found, has_values({-0.00999015, -0.0099606}));
  EXPECT_LT(found["shift"], -0.00999);
  EXPECT_LT(found["iterations"], 200);
}

TEST_F(Eigs, WritesTheSameVectorsFromEverySpace) {
  save("a.mtx", bar_of_four);
  ASSERT_EQ(run("weft eigs a.mtx -k 2 -o x.mtx && weft eigs a.mtx -k 2 --space serial -o y.mtx && "
                "cmp x.mtx y.mtx")
                .status,
            0);
  const auto X = weft::convert<weft::DenseMatrix>(weft::read_matrix_market(folder / "x.mtx"));
  ASSERT_EQ(X.shape(), (weft::Indices<2>{4, 2}));
  EXPECT_NEAR(std::abs(X(1, 0)), 0.601501, 1e-6);
  EXPECT_NEAR(std::abs(X(1, 1)), 0.371748, 1e-6);
}

TEST_F(Eigs, RefusesWhatItCannotDo) {
  save("a.mtx", bar_of_four);
  save("skew.mtx", "%%MatrixMarket matrix array real general\n2 2\n1\n2\n3\n4\n");
  expect_refusal("weft eigs a.mtx -k 5", "-k is 5, but the most is 4");
  expect_refusal("weft eigs skew.mtx", "isn't symmetric or Hermitian");
  save("two.mtx", "%%MatrixMarket matrix array real general\n2 2\n1\n0\n0\n4\n");
  expect_refusal("weft eigs two.mtx --mass skew.mtx", "the mass matrix isn't symmetric");
  expect_refusal("weft eigs a.mtx --mass skew.mtx", "must have the matrix's 4 rows");
  expect_refusal("weft eigs poisson2d:2 --mass a.mtx -o a.mtx", "would be lost");
  const Outcome cut = run("weft eigs poisson2d:40 --max-iters 1");
  EXPECT_EQ(cut.status, 1);
  EXPECT_THAT(cut.err, HasSubstr("the limit of iterations"));
}

}  // namespace
}  // namespace test
