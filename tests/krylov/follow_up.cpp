// The solves that follow another one up: to bound the error of x, and to find a null vector.
#include "support/physical.hpp"

namespace test {
namespace {

class FollowUp : public testing::TestWithParam<Method> {};
INSTANTIATE_TEST_SUITE_P(Each, FollowUp, testing::ValuesIn(methods),
                         testing::PrintToStringParamName());

/// Concrete, insulation, steel, insulation and concrete, held at 1 on the left and 0 on the right.
template <class T>
struct Wall {
  Wall(int n, double insulation) : b(n), x(n) {
    const auto k = [=](int link) {
      const int layer = link * 5 / (n + 1);
      return layer % 2 == 1 ? insulation : layer == 2 ? 50 : 1.75;
    };
    a.cols = n;
    double resistance = 0;
    for (int i = 0; i < n; ++i) {
      if (i > 0) a.add(i - 1, T(-k(i)));
      a.add(i, T(k(i) + k(i + 1)));
      if (i < n - 1) a.add(i + 1, T(-k(i + 1)));
      a.end_row();
      x[i] = resistance += 1 / k(i);
    }
    b[0] = T(k(0));
    for (double& value : x) value = 1 - value / (resistance + 1 / k(n));
  }

  [[nodiscard]] double error_of(const std::vector<T>& found) const {
    double error = 0;
    for (std::size_t i = 0; i < x.size(); ++i) error = std::max(error, std::abs(found[i] - x[i]));
    return error;
  }

  [[nodiscard]] Solved<T> solve_by(Method method) const {
    const auto A = a.on_space();
    return solved(method, space(), A, b, {}, weft::Jacobi(A));
  }

  HostCsr<T> a;
  std::vector<T> b;
  std::vector<double> x;
};

TEST_P(FollowUp, ALayeredWallInSinglePrecisionIsRightOrNotConverged) {
  const std::pair<int, double> walls[] = {{260, 0x1p-7}, {500, 0.25}, {500, 0x1p-7}};
  for (const auto& [n, insulation] : walls) {
    SCOPED_TRACE(n);
    const Wall<float> wall(n, insulation);
    const auto found = wall.solve_by(GetParam());
    found.expect_same_as(
        solved(GetParam(), weft::Serial{}, wall.a.view(), wall.b, {}, weft::Jacobi(wall.a.view())));
    EXPECT_TRUE(!found.result.converged() || wall.error_of(found.x) < 5e-3);
  }
}

TEST(Gmres, CorrectsAnErrorThatItsResidualHides) {
  const auto A = bar<float>(260, 1, 1).on_space();
  std::vector<float> b(260);
  b.front() = 293;
  b.back() = 263;
  const auto run = [&](const weft::SolveOptions& options) {
    return solved(Method::gmres, space(), A, b, options);
  };
  ASSERT_GT(std::abs(run({.rtol = 1e-5}).x[130] - 278), 2);

  std::vector<std::int64_t> calls;
  const auto monitor = [&](std::int64_t iterations, double) {
    calls.push_back(iterations);
    return true;
  };
  const auto found = run({.monitor = monitor, .monitor_interval = 7});
  EXPECT_TRUE(found.result.converged());
  EXPECT_NEAR(found.x[130], 278, 0.3);
  EXPECT_EQ(std::ssize(found.result.history), found.result.iterations + 1);
  ASSERT_EQ(std::ssize(calls), found.result.iterations / 7 + 1);
  EXPECT_EQ(calls.back(), found.result.iterations / 7 * 7);

  const auto cut = run({.max_iterations = found.result.iterations - 1});
  EXPECT_EQ(cut.result.status, SolveStatus::iteration_limit);
}

TEST(Bicgstab, CorrectsAStiffLayerInDoublePrecision) {
  const Wall<double> wall(260, 1e-5);
  const auto found = wall.solve_by(Method::bicgstab);
  EXPECT_TRUE(found.result.converged());
  EXPECT_LT(wall.error_of(found.x), 1e-3);
}

TEST_P(FollowUp, TimeStepsThatEachMeetTheToleranceStillAddUp) {
  // An insulated bar with a heat capacity of 1 for each node gains 0.002 K in a step.
  auto a = bar<float>(20);
  for (int i = 0; i < 20; ++i) a.values[a.offsets[i] + (i > 0 ? 1 : 0)] += 1;
  const auto A = a.on_space();
  Vector<float> x(space(), 20), b(space(), 20);
  weft::fill(x, 293);
  for (int step = 0; step < 100; ++step) {
    weft::fill(b, 0.002F);
    weft::axpy(1, x, b);
    ASSERT_TRUE(solve(GetParam(), A, b, x).converged());
  }
  EXPECT_THAT(to_host(x), Each(testing::FloatNear(293.2F, 0.01F)));
}

TEST_P(FollowUp, AConductorThatItsHeatCapacityHoldsIsNotRefused) {
  auto a =
      diffusion<float>(20, [](int x, int y) { return x / 7 == 1 && y / 7 == 1 ? 400 : 0.026; }, 0);
  std::vector<float> b(400);
  for (int i = 0; i < 400; ++i) {
    const float capacity = i % 20 / 7 == 1 && i / 20 / 7 == 1 ? 34 : 0.012F;
    for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
      a.values[k] += a.columns[k] == i ? capacity : 0;
    b[i] = capacity * 293;
  }
  const auto A = a.on_space();
  const auto found = solved(GetParam(), space(), A, b, {}, weft::Jacobi(A));
  EXPECT_EQ(found.result.status, SolveStatus::converged);
  EXPECT_THAT(found.x, Each(testing::FloatNear(293, 0.03F)));
}

TEST_P(FollowUp, AnEasyFieldHidesNoSlowOneOfAnotherScale) {
  const auto field = [](double k, double leak) {
    auto a = diffusion<float>(20, [=](int, int) { return k; }, 0);
    for (int i = 0; i < 400; ++i) {
      for (int e = a.offsets[i]; e < a.offsets[i + 1]; ++e)
        a.values[e] += a.columns[e] == i ? float(leak) : 0;
    }
    return a;
  };
  std::vector<float> b(800, 0x1p-20F * 512);
  for (int i = 0; i < 400; ++i) b[i] = 3e5F + 1e3F * std::sin(float(i));
  const auto A = side_by_side<float>({field(1e3, 1e3), field(1, 0x1p-20)}).on_space();
  const auto found = solved(GetParam(), space(), A, b, {.max_iterations = 3000});
  EXPECT_TRUE(!found.result.converged() || std::abs(found.x[600] - 512) < 50);
}

TEST_P(FollowUp, APureNeumannProblemConvergesInSinglePrecision) {
  const auto A = side_by_side<float>({neumann<float>(10), neumann<float>(6)}).on_space();
  std::vector<float> b(136);
  b[0] = b[100] = 1;
  b[99] = b[135] = -1;
  EXPECT_TRUE(solved(GetParam(), space(), A, b, {}, weft::Jacobi(A)).result.converged());
}

TEST_P(FollowUp, AnInconsistentSystemOfLowRankIsCalledSingular) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const auto u = random_values(3, seed);
    const auto A = csr_from_dense({{u[0] * u[0], u[0] * u[1], u[0] * u[2]},
                                   {u[1] * u[0], u[1] * u[1], u[1] * u[2]},
                                   {u[2] * u[0], u[2] * u[1], u[2] * u[2]}});
    const auto found =
        solved(GetParam(), space(), A, std::vector{1.0, 2.0, 3.0}, {}, weft::Jacobi(A));
    EXPECT_EQ(found.result.status, SolveStatus::singular) << seed;
  }
}

TEST(Gmres, RepeatsNoCycleThatHasMerelyReachedRoundingErrors) {
  const auto A = five_point(20, 40).on_space();
  int products = 0;
  const auto counted = [&](auto in, auto out) {
    ++products;
    weft::spmv(A, in, out);
  };
  Vector<> x(space(), 400);
  EXPECT_LT(
      weft::gmres(counted, on_space(random_values(400, 1)), x, {.rtol = 0, .max_iterations = 30})
          .residual,
      1e-15);
  EXPECT_LT(products, 60);
}

}  // namespace
}  // namespace test
