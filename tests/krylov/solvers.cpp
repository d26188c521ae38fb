// What a solve returns, and when.
#include "support/systems.hpp"

namespace test {
namespace {

class Solver : public testing::TestWithParam<Method> {};
INSTANTIATE_TEST_SUITE_P(Each, Solver, testing::ValuesIn(methods),
                         testing::PrintToStringParamName());

TEST_P(Solver, SolvesASmallSystem) {
  Vector<> x(space(), 2);
  const auto result =
      solve(GetParam(), csr_from_dense({{4, 1}, {1, 3}}), vector_of({6, 7}), x, {.rtol = 1e-14});
  EXPECT_EQ(result.status, SolveStatus::converged);
  EXPECT_EQ(result.iterations, 2);
  EXPECT_THAT(to_host(x), testing::Pointwise(testing::DoubleNear(1e-14), {1.0, 2.0}));
  EXPECT_TRUE(result.history.empty());
}

TEST_P(Solver, AnExactGuessConvergesInNoIterations) {
  const auto A = csr_from_dense({{4, 1}, {1, 3}});
  auto x = vector_of({1, 2});
  auto result = solve(GetParam(), A, vector_of({6, 7}), x, weft::Jacobi(A), {});
  EXPECT_TRUE(result.converged());
  EXPECT_EQ(result.iterations, 0);
  EXPECT_THAT(to_host(x), ElementsAre(1, 2));

  for (int round = 0; round < 2; ++round) {  // from a guess, and then from zero
    result = solve(GetParam(), A, vector_of({0, 0}), x, weft::Jacobi(A), {.history = true});
    EXPECT_TRUE(result.converged());
    EXPECT_EQ(result.iterations, 0);
    EXPECT_EQ(result.residual, 0);
    EXPECT_THAT(result.history, ElementsAre(0));
    EXPECT_THAT(to_host(x), ElementsAre(0, 0));
  }
}

TEST_P(Solver, AnExactPreconditionerTakesOneIteration) {
  const auto A = csr_from_dense({{2, 0, 0}, {0, 4, 0}, {0, 0, 8}});
  Vector<> x(space(), 3);
  const auto result = solve(GetParam(), A, vector_of({2, 8, 24}), x, weft::Jacobi(A), {});
  EXPECT_TRUE(result.converged());
  EXPECT_EQ(result.iterations, 1);
  EXPECT_THAT(to_host(x), testing::Pointwise(testing::DoubleNear(1e-14), {1.0, 2.0, 3.0}));
}

TEST_P(Solver, AnEmptySystemConverges) {
  const weft::CsrMatrix<double, Space> A(space(), 0, 0);
  Vector<> x(space());
  EXPECT_TRUE(solve(GetParam(), A, Vector<>(space()), x, weft::Jacobi(A), {}).converged());
}

TEST_P(Solver, ASwapBreaksAllButGmresDown) {
  Vector<> x(space(), 2);
  const auto result = solve(GetParam(), csr_from_dense({{0, 1}, {1, 0}}), vector_of({1, 0}), x);
  const bool solves = GetParam() == Method::gmres;
  EXPECT_EQ(result.status, solves ? SolveStatus::converged : SolveStatus::breakdown);
  EXPECT_EQ(result.residual, solves ? 0 : 1);
  EXPECT_THAT(to_host(x), ElementsAre(0, solves ? 1 : 0));
}

TEST_P(Solver, ASystemWithNoSolutionLeavesXFinite) {
  for (const auto& A : {csr_from_dense({{1, 1}, {1, 1}}), csr_from_dense({{0, 0}, {0, 0}}),
                        csr_from_dense({{1, 0}, {0, 1e-300}})}) {
    Vector<> x(space(), 2);
    EXPECT_FALSE(solve(GetParam(), A, vector_of({1e100, 3e100}), x).converged());
    EXPECT_TRUE(std::isfinite(weft::norm_inf(x)));
  }
}

TEST_P(Solver, ReportsWhatIsNotFinite) {
  const auto A = csr_from_dense({{2, -1}, {-1, 2}});
  const auto ones = vector_of({1, 1});
  const auto poison = [](auto /*r*/, auto z) { weft::fill(z, nan); };
  auto x = vector_of({2, 2});
  EXPECT_EQ(solve(GetParam(), A, vector_of({nan, 1}), x).status, SolveStatus::not_finite);
  EXPECT_EQ(solve(GetParam(), csr_from_dense({{inf, 0}, {0, 1}}), ones, x).status,
            SolveStatus::not_finite);
  EXPECT_EQ(solve(GetParam(), A, ones, x, poison, {}).status, SolveStatus::not_finite);
  EXPECT_THAT(to_host(x), ElementsAre(2, 2));
}

TEST_P(Solver, StopsAtTheIterationLimitWithTheTrueResidual) {
  const auto A = chain(500).on_space();
  const auto b = on_space(random_values(500, 1));
  for (const int limit : {0, 1, 7, 11}) {
    Vector<> x(space(), 500);
    const auto result =
        solve(GetParam(), A, b, x, {.max_iterations = limit, .restart = 7, .history = true});
    EXPECT_EQ(result.status, SolveStatus::iteration_limit);
    EXPECT_EQ(result.iterations, limit);
    auto r = weft::copy_to(space(), b);
    weft::spmv(-1, A, x, 1, r);
    EXPECT_EQ(result.residual, weft::norm2(r) / weft::norm2(b));
    ASSERT_EQ(result.history.size(), limit + 1);
    EXPECT_EQ(result.history.front(), 1);
    EXPECT_NEAR(result.history.back(), result.residual, 1e-12);
  }
}

TEST_P(Solver, AnUnreachableToleranceIsNeverCalledConverged) {
  Vector<float> x(space(), 500);
  const auto result = solve(GetParam(), chain<float>(500).on_space(),
                            on_space(random_values<float>(500, 2)), x, {.rtol = 1e-12});
  EXPECT_EQ(result.status, SolveStatus::precision_limit);
  EXPECT_LT(result.residual, 1e-6);
  EXPECT_LT(result.iterations, 2000);
}

TEST_P(Solver, TheAbsoluteToleranceAloneCanEndASolve) {
  const auto b = on_space(random_values(500, 3));
  Vector<> x(space(), 500);
  const auto result = solve(GetParam(), chain(500).on_space(), b, x, {.rtol = 0, .atol = 1e-3});
  EXPECT_TRUE(result.converged());
  EXPECT_THAT(result.residual * weft::norm2(b),
              testing::AllOf(testing::Le(1e-3), testing::Gt(1e-5)));
}

TEST_P(Solver, TheScaleOfBChangesOnlyTheScaleOfX) {
  const auto A = chain(300).on_space();
  std::vector<double> unscaled;
  for (const int exponent : {0, 700, -700}) {
    auto b = on_space(random_values(300, 4));
    weft::scale(std::ldexp(1.0, exponent), b);
    Vector<> x(space(), 300);
    EXPECT_TRUE(solve(GetParam(), A, b, x, weft::Jacobi(A), {}).converged());
    weft::scale(std::ldexp(1.0, -exponent), x);
    if (exponent == 0) unscaled = to_host(x);
    EXPECT_TRUE(same_bits(to_host(x), unscaled));
  }
}

TEST_P(Solver, CallablesGetContiguousViewsOfStridedOperands) {
  auto storage = vector_of({1, 6, 1, 7});
  const auto A = csr_from_dense({{4, 1}, {1, 3}});
  const auto product = [&](auto in, auto out) {
    EXPECT_EQ(in.stride() * out.stride(), 1);
    weft::spmv(A, in, out);
  };
  auto halve = [calls = 0](auto r, auto z) mutable {
    weft::axpby(0.5, r, 0, z);
    return ++calls;
  };
  EXPECT_TRUE(solve(GetParam(), product, storage.view().slice(1, 2, 2),
                    storage.view().slice(0, 2, 2), halve, {})
                  .converged());
  EXPECT_THAT(to_host(storage), testing::Pointwise(testing::DoubleNear(1e-13), {1., 6., 2., 7.}));
}

TEST_P(Solver, AMonitorSeesTheHistoryAndChangesNothing) {
  const auto A = network(1000, {1, 30}).on_space();
  const auto b = random_values(1000, 5);
  const auto plain = solved(GetParam(), space(), A, b, {});
  for (const int interval : {1, 9}) {
    std::int64_t expected = 0;
    const auto monitor = [&](std::int64_t iterations, double residual) {
      EXPECT_EQ(iterations, std::exchange(expected, expected + interval));
      EXPECT_EQ(residual, plain.result.history.at(iterations));
      return true;
    };
    solved(GetParam(), space(), A, b, {.monitor = monitor, .monitor_interval = interval})
        .expect_same_as(plain);
    EXPECT_GT(expected, plain.result.iterations);
  }
}

TEST_P(Solver, AMonitorCancelsAtItsIteration) {
  const auto A = network(1000, {1, 30}).on_space();
  const auto b = random_values(1000, 5);
  for (const int last : {0, 5, 12}) {
    const auto monitor = [=](std::int64_t iterations, double) { return iterations < last; };
    auto limited = solved(GetParam(), space(), A, b, {.max_iterations = last, .restart = 6});
    limited.result.status = SolveStatus::cancelled;
    solved(GetParam(), space(), A, b, {.restart = 6, .monitor = monitor}).expect_same_as(limited);
  }
}

TEST_P(Solver, RefusesBadArguments) {
  const Method m = GetParam();
  const auto A = csr_from_dense({{4, 1}, {1, 3}});
  const auto b = vector_of({6, 7});
  Vector<> x(space(), 2);
  EXPECT_ERROR(solve(m, csr_from_dense({{1, 2}}), b, x), DimensionError, "must be square");
  EXPECT_ERROR(solve(m, A, vector_of({1}), x), DimensionError, "b has 1 elements");
  EXPECT_ERROR(solve(m, A, b, vector_of({1})), DimensionError, "x has 1 elements");
  EXPECT_ERROR(solve(m, A, x, x), ArgumentError, "x overlaps b");
  EXPECT_ERROR(solve(m, A, b, x, {.rtol = -1}), ArgumentError, "rtol is -1");
  EXPECT_ERROR(solve(m, A, b, x, {.atol = nan}), ArgumentError, "atol is nan");
  EXPECT_ERROR(solve(m, A, b, x, {.restart = 0}), ArgumentError, "restart is 0");
  EXPECT_ERROR(solve(m, A, b, x, {.monitor_interval = 0}), ArgumentError, "monitor_interval is 0");
  EXPECT_ERROR(solve(m, A, b, x, weft::Jacobi(csr_from_dense({{1}})), {}), DimensionError,
               "M is 1 x 1, but x has 2");
}

TEST_P(Solver, TakesASingleMatrixAndItsJacobiWithDoubleVectors) {
  const auto A = weft::copy_to<float>(space(), csr_from_dense({{4, 1}, {1, 3}}));
  Vector<> x(space(), 2);
  const auto result = solve(GetParam(), A, vector_of({6, 7}), x, weft::Jacobi(A), {.rtol = 1e-14});
  EXPECT_EQ(testing::PrintToString(result.status), "converged");
  EXPECT_THAT(to_host(x), testing::Pointwise(testing::DoubleNear(1e-13), {1.0, 2.0}));
}

TEST(Cg, AnIndefiniteMatrixIsABreakdown) {
  Vector<> x(space(), 2);
  EXPECT_EQ(weft::cg(csr_from_dense({{2, 1}, {1, -1}}), vector_of({1, 1}), x).status,
            SolveStatus::breakdown);
}

void copy_across(weft::VectorView<const double, Space> r, weft::VectorView<double, Space> z) {
  weft::copy(r, z);
}

TEST(Cg, APreconditionerMayBeAFunctionOrAMatrix) {
  const auto A = csr_from_dense({{4, 1}, {1, 3}});
  const auto b = vector_of({6, 7});
  EXPECT_EQ(weft::cg(A, b, Vector<>(space(), 2), copy_across).iterations, 2);
  EXPECT_EQ(weft::cg(A, b, Vector<>(space(), 2), csr_from_dense({{3, -1}, {-1, 4}})).iterations, 1);
}

TEST(Bicgstab, AnOperatorGetsNoUnwrittenMemoryAfterABreakdown) {
  const auto A = csr_from_dense({{1, -2}, {0, 1}});
  const weft::Jacobi M(A);
  auto b = vector_of({1, 1}), x = vector_of({0, 0});
  const auto product = [&](auto in, auto out) {
    EXPECT_THAT(to_host(in), Each(testing::Not(IsNan())));
    weft::spmv(A, in, out);
  };
  (void)on_space(std::vector(2000, nan));  // for the work space to inherit
  EXPECT_EQ(weft::bicgstab(product, b, x, M).status, weft::SolveStatus::breakdown);
}

TEST(Gmres, TakesAPreconditionerThatVaries) {
  const auto A = network(600, {1, 25}, 0.5).on_space();
  const auto inner = [&](auto r, auto z) {
    weft::set_zero(z);
    weft::bicgstab(A, r, z, {.rtol = 0.1});
  };
  const auto found = solved(Method::gmres, space(), A, random_values(600, 6), {}, inner).result;
  EXPECT_TRUE(found.converged());
  EXPECT_LE(found.iterations, 8);
}

TEST(Gmres, ReportsStagnation) {
  const auto shift = csr_from_dense({{0, 0, 1}, {1, 0, 0}, {0, 1, 0}});
  Vector<> x(space(), 3);
  EXPECT_EQ(weft::gmres(shift, vector_of({1, 0, 0}), x, {.restart = 2}).status,
            SolveStatus::stagnated);
  EXPECT_EQ(weft::gmres(shift, vector_of({1, 0, 0}), x, {.restart = 1'000'000'000}).iterations, 3);
  EXPECT_THAT(to_host(x), ElementsAre(0, 0, 1));
}

TEST(SolverObject, GivesWhatOneCallDoesAtAnySize) {
  weft::GmresSolver<double, Space> gmres;
  weft::BicgstabSolver<double, Space> bicgstab;
  weft::CgSolver<double, Space> cg;
  for (const int n : {300, 2000, 50, 2000}) {
    const auto A = network(n, {1, 17}).on_space();
    const auto b = random_values(n, 7);
    const auto check = [&](Method method, auto& solver) {
      Vector<> x(space(), n);
      const auto result = solver.solve(A, on_space(b), x, {.history = true});
      Solved<double>{result, to_host(x)}.expect_same_as(solved(method, space(), A, b, {}));
    };
    check(Method::gmres, gmres);
    check(Method::bicgstab, bicgstab);
    check(Method::cg, cg);
  }
}

}  // namespace
}  // namespace test
