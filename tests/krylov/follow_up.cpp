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
