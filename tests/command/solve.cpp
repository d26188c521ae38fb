#include "command/command.hpp"

namespace test {
namespace {

using testing::DoubleNear;

class Solve : public Command {
 protected:
  void SetUp() override {
    Command::SetUp();
    save("swap.mtx", mm("coordinate real symmetric / 2 2 1 / 2 1 1"));
    save("upper.mtx", mm("array real general / 2 2 / 1 / 0 / 5 / 1"));
    save("saddle.mtx", mm("array real general / 2 2 / 1 / 2 / 2 / 1"));
    save("b", "1\n0\n");
  }
};

TEST_F(Solve, FindsOnesByDefault) {
  const auto found = report("weft solve poisson2d:10 --rtol 1e-12 -o x");
  EXPECT_EQ(found.at("status"), "converged");
  EXPECT_LE(found.at("residual"), 1e-12);
  EXPECT_THAT(saved("x"), testing::AllOf(testing::SizeIs(100), Each(DoubleNear(1, 1e-10))));
}

TEST_F(Solve, TakesARightHandSideAndAGuess) {
  save("a.mtx", mm("array real general / 2 2 / 4 / 1 / 1 / 3"));
  save("b", "6\n7\n");
  EXPECT_EQ(report("weft solve a.mtx --rhs b --precond none -o x").at("iterations"), 2);
  EXPECT_THAT(saved("x"), ElementsAre(DoubleNear(1, 1e-14), DoubleNear(2, 1e-14)));
  EXPECT_EQ(report("weft solve a.mtx --rhs b --x0 x -o x").at("iterations"), 0);
}

TEST_F(Solve, TakesSeveralRightHandSides) {
  save("a.mtx", mm("array real general / 2 2 / 2 / 0 / 0 / 4"));
  save("b.mtx", mm("array real general / 2 2 / 2 / 4 / 6 / 8"));
  EXPECT_EQ(report("weft solve a.mtx --rhs b.mtx -o x").at("columns").size(), 2);
  EXPECT_THAT(contents(folder / "x"), testing::EndsWith("2 2\n1\n1\n3\n2\n"));
  EXPECT_EQ(report("weft solve a.mtx --rhs b.mtx --x0 x").at("iterations"), 0);
  expect_refusal("weft solve a.mtx --rhs b.mtx --x0 b", "that of the right-hand sides is 2");
  save("b.mtx", mm("array real general / 2 2 / 2 / 4 / nan / 8"));
  const Outcome half = run("weft solve a.mtx --rhs b.mtx --json");
  EXPECT_EQ(half.status, 1);
  EXPECT_THAT(half.err, HasSubstr("in column 2"));
  EXPECT_EQ(half.json().at("columns").at(0).at("status"), "converged");
}

TEST_F(Solve, FitsByLeastSquaresOnRequest) {
  save("tall.mtx", mm("array real general / 2 1 / 1 / 1"));
  expect_refusal("weft solve tall.mtx --rhs b", "--solver lsmr");
  EXPECT_NEAR(report("weft solve tall.mtx --rhs b --solver lsmr -o x").at("residual"),
              std::sqrt(0.5), 1e-14);
  EXPECT_THAT(saved("x"), ElementsAre(DoubleNear(0.5, 1e-14)));
}

TEST_F(Solve, ChoosesWhatSuitsTheMatrixAndSaysWhy) {
  const auto expect_choice = [&](const std::string& arguments, const char* solver,
                                 const char* precond, const char* reason) {
    const auto found = report("weft solve " + arguments);
    EXPECT_EQ(found.at("solver"), solver) << arguments;
    EXPECT_EQ(found.at("precond"), precond) << arguments;
    EXPECT_THAT(found.at("chosen_because").get<std::string>(), HasSubstr(reason));
  };
  expect_choice("poisson2d:5", "cg", "jacobi", "is symmetric");
  save("noise.mtx", mm("array real general / 2 2 / 1e9 / 1e-7 / -6e-8 / 2e9"));
  expect_choice("noise.mtx", "cg", "jacobi", "is symmetric");
  expect_choice("upper.mtx", "bicgstab", "ilu0", "isn't symmetric");
  expect_choice("saddle.mtx --rhs b", "gmres", "jacobi", "cg with jacobi ended in breakdown");
  expect_choice("swap.mtx --rhs b", "minres", "none",
                "ilu0 met a bad pivot in row 0 (counted from 0)");
  EXPECT_FALSE(report("weft solve hpcg:3 --solver gmres --precond sgs").contains("chosen_because"));
}

TEST_F(Solve, PicksMultigridWhereItPays) {
  const auto found = report("weft solve poisson2d:150 -o x");
  EXPECT_EQ(found.at("precond"), "amg");
  EXPECT_LE(found.at("iterations"), 16);
  EXPECT_GE(found.at("levels"), 3);
  EXPECT_THAT(saved("x"), Each(DoubleNear(1, 1e-6)));
  EXPECT_EQ(report("weft solve poisson2d:50").at("precond"), "jacobi");
  EXPECT_EQ(report("weft solve poisson2d:150 --max-memory-bytes 5000000").at("precond"), "jacobi");
  expect_refusal("weft solve swap.mtx --precond amg", "row 0");
  expect_refusal("weft solve poisson2d:10 --precond amg --block-size 3",
                 "100 rows, which the block size 3");
}

TEST_F(Solve, TakesCoordinates) {
  save("xy.mtx", mm("array real general / 2 2 / 0 / 1 / 0 / 0"));
  EXPECT_EQ(report("weft solve poisson2d:2 --coordinates xy.mtx").at("precond"), "amg");
  expect_refusal("weft solve poisson2d:3 --coordinates xy.mtx",
                 "it is 2 x 2, but must be 9/2 x 2 or 9/3 x 3");
  expect_refusal("weft solve poisson2d:2 --coordinates xy.mtx --block-size 4", "--block-size is 4");
  expect_refusal("weft solve poisson2d:2 --coordinates xy.mtx --precond ic0",
                 "needs --precond amg");
  expect_refusal("weft solve poisson2d:2 --coordinates xy.mtx -o xy.mtx", "--coordinates");
}

TEST_F(Solve, TakesANullSpace) {
  save("free.mtx", mm("array real general / 2 2 / 1 / -1 / -1 / 1"));
  save("ones.mtx", mm("array real general / 2 1 / 1 / 1"));
  save("ones.txt", "1\n1\n");
  for (const std::string null_space : {"constant", "ones.mtx", "ones.txt"}) {
    const auto found = report("weft solve free.mtx --rhs b -o x --null-space " + null_space);
    EXPECT_NEAR(found.at("inconsistency"), std::sqrt(0.5), 1e-12);
    EXPECT_THAT(saved("x"), ElementsAre(DoubleNear(0.25, 1e-14), DoubleNear(-0.25, 1e-14)));
  }
  expect_refusal("weft solve poisson2d:2 --null-space ones.mtx", "must have 4 rows");
  expect_refusal("weft solve poisson2d:3 --null-space constant", "no part of A");
}

TEST_F(Solve, AFailureSaysWhatToTryNext) {
  const auto expect_failure = [&](const std::string& arguments, const char* status,
                                  const char* advice) {
    const Outcome outcome = run("weft solve --json " + arguments);
    EXPECT_EQ(outcome.status, 1) << arguments;
    EXPECT_EQ(outcome.json().at("status"), status);
    EXPECT_THAT(outcome.err, HasSubstr(advice));
  };
  save("nan", "nan\n0\n");
  expect_failure("poisson2d:30 --max-iters 3", "iteration_limit", "larger --max-iters");
  expect_failure("swap.mtx --rhs b --solver cg", "breakdown", "try --solver gmres");
  expect_failure("upper.mtx --solver cg --max-iters 1", "iteration_limit", "(see row 1, column 2)");
  save("singular.mtx", mm("array real general / 2 2 / 1 / 1 / 1 / 1"));
  expect_failure("singular.mtx --rhs b --solver gmres --precond none", "singular",
                 "A looks singular");
  ASSERT_EQ(run("seq 400 >ramp").status, 0);
  expect_failure("poisson2d:20 --rhs ramp --rtol 1e-30", "precision_limit",
                 "to accept it, try --rtol 1e-1");
  expect_failure("upper.mtx --rhs nan", "not_finite", "Inf or NaN");
  expect_refusal("weft solve swap.mtx --precond jacobi", "try --precond none");
  expect_refusal("weft solve saddle.mtx --precond ic0", "too large for a definite matrix");
  expect_refusal("weft solve singular.mtx --precond ilu0", "try a larger --shift");
  EXPECT_EQ(report("weft solve saddle.mtx --precond ic0 --shift 2").at("status"), "converged");
}

TEST_F(Solve, AdvisesNothingThatCannotWork) {
  save("turn.mtx", mm("coordinate real general / 3 3 3 / 1 2 1 / 2 3 2 / 3 1 3"));
  const Outcome stopped = run("weft solve turn.mtx --max-iters 1");
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, testing::Not(HasSubstr("ilu0")));
  expect_refusal("weft solve turn.mtx --precond ilu0", "missing; try --precond none");
}

TEST_F(Solve, FallsBackWhereIncompleteFactorsAreUnstable) {
  std::string entries;
  const auto put = [&](bool is_there, int row, int column, int value) {
    if (is_there) entries += weft::detail::message(" / ", row + 1, " ", column + 1, " ", value);
  };
  for (int i = 0; i < 900; ++i) {
    put(true, i, i, 4);
    put(i % 30 > 0, i, i - 1, -41);
    put(i >= 30, i, i - 30, -41);
    put(i % 30 < 29, i, i + 1, 39);
    put(i < 870, i, i + 30, 39);
  }
  save("flow.mtx", mm("coordinate real general / 900 900 4380" + entries));
  ASSERT_EQ(run("yes 1 | head -900 >ones").status, 0);
  const auto found = report("weft solve flow.mtx --rhs ones --direct no");
  EXPECT_LE(found.at("residual"), 1e-8);
  EXPECT_THAT(found.at("chosen_because").get<std::string>(), HasSubstr("bicgstab with ilu0 ended"));
  EXPECT_EQ(report("weft solve flow.mtx --rhs ones --precond none").at("solver"), "bicgstab");
}

TEST_F(Solve, KeepsItsBestXWhereThereIsNoSolution) {
  save("bar.mtx",
       mm("coordinate real symmetric / 4 4 7 / 1 1 1 / 2 1 -1 / 2 2 2 / 3 2 -1 / 3 3 2 / "
          "4 3 -1 / 4 4 1"));
  save("b", "1\n0\n0\n-0.999\n");
  const Outcome first = run("weft solve bar.mtx --rhs b --json -o x");
  EXPECT_EQ(first.status, 1);
  EXPECT_THAT(first.err, HasSubstr("A looks singular and b inconsistent"));
  EXPECT_LT(first.json().at("residual"), 1e-3);
  EXPECT_LE(run("weft solve bar.mtx --rhs b --json --x0 x -o x").json().at("residual"),
            first.json().at("residual"));
}

TEST_F(Solve, NamesWhatCgLacks) {
  save("z.mtx", mm("coordinate complex symmetric / 2 2 3 / 1 1 1 0 / 2 1 0 3 / 2 2 2 0"));
  EXPECT_THAT(run("weft solve z.mtx --solver cg").err, HasSubstr("this is not Hermitian"));
}

TEST_F(Solve, ReportsTheShiftThatIc0Found) {
  save("k.mtx", mm("coordinate real symmetric / 4 4 8 / 1 1 10 / 2 1 -7 / 4 1 7 / 2 2 10 / "
                   "3 2 -7 / 3 3 10 / 4 3 -7 / 4 4 10"));
  EXPECT_GT(report("weft solve k.mtx --precond ic0").at("shift"), 0.2);
}

TEST_F(Solve, RefusesAnOptionThatWouldDoNothing) {
  expect_refusal("weft solve hpcg:2 --solver cg --restart 5", "it needs --solver gmres");
  expect_refusal("weft solve hpcg:2 --shift 0.1", "it needs --precond ilu0 or ic0");
  expect_refusal("weft solve hpcg:2 --block-size 8", "it needs --precond block-jacobi");
}

TEST_F(Solve, WritesItsHistoryAsATableOrAPlot) {
  save("<a&b>.mtx", mm("array real general / 2 2 / 1 / 1 / 1 / 2"));
  EXPECT_EQ(
      report("weft solve '<a&b>.mtx' --rhs b --precond none --history h.csv").at("iterations"), 2);
  EXPECT_EQ(contents(folder / "h.csv"), "iteration,residual\n0,1\n1,1\n2,0\n");
  EXPECT_EQ(run("weft solve '<a&b>.mtx' --max-iters 1 --history h.SVG").status, 1);
  EXPECT_THAT(contents(folder / "h.SVG"),
              testing::AllOf(HasSubstr("&lt;a&amp;b&gt;.mtx: cg with jacobi"),
                             HasSubstr("points=\"72,48 "), testing::EndsWith("</svg>\n")));
  expect_refusal("weft solve hpcg:2 --history missing/h.csv", "missing/h.csv");
  expect_refusal("weft solve hpcg:2 --history h.png", "must end in .csv or .svg");
}

}  // namespace
}  // namespace test
