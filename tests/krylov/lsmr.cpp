#include "support/physical.hpp"

namespace test {
namespace {

/// Each row has three entries, and column j the scale `scale(j)`.
template <class T, class Scale>
HostCsr<T> observations(int rows, int cols, const Scale& scale) {
  const auto values = random_values<T>(3 * rows, 5);
  HostCsr<T> a{.cols = cols};
  for (int i = 0; i < rows; ++i) {
    for (int k = 0; k < 3; ++k) {
      const int j = (i + k * k * 5) % cols;
      a.add(j, (values[3 * i + k] + T(k == 0 ? 2 : 0)) * T(scale(j)));
    }
    a.end_row();
  }
  return a;
}

template <class Matrix, class T>
Solved<T> fitted(const Matrix& A, const std::vector<T>& b, weft::SolveOptions options = {}) {
  weft::Vector<T, typename Matrix::space_type> x(A.space(), A.cols());
  options.history = true;
  auto result = weft::lsmr(A, weft::copy_to(A.space(), weft::view_of(b)), x, options);
  return {result, to_host(x)};
}

template <class T>
class Lsmr : public testing::Test {};
TYPED_TEST_SUITE(Lsmr, ValueTypes);

TYPED_TEST(Lsmr, SolvesTheNormalEquationsWithTheBitsOfSerial) {
  using T = TypeParam;
  const auto a = observations<T>(400, 90, [](int) { return 1; });
  const auto b = random_values<T>(400, 1);
  const auto found = fitted(a.on_space(), b);
  EXPECT_EQ(found.result.status, SolveStatus::converged);
  found.expect_same_as(fitted(a.view(), b));
  EXPECT_NEAR(found.result.history.back(), found.result.residual, is_single<T> ? 1e-4 : 1e-10);

  const auto At = weft::adjoint(a.view());
  std::vector<T> right(90), x(90);
  weft::spmv(At, weft::view_of(b), weft::view_of(right));
  weft::cg(weft::spgemm(At, a.view()), weft::view_of(right), weft::view_of(x));
  EXPECT_LT(relative_error(found.x, x), is_single<T> ? 1e-3 : 1e-6);
}

TEST(LsmrScale, OfTheColumnsOrOfTheWholeIsNoMatter) {
  const auto b = random_values(200, 1);
  const auto plain = fitted(observations<double>(200, 40, [](int) { return 1; }).on_space(), b);
  for (const double base : {1e-200, 1.0, 1e200}) {
    const auto scale = [&](int j) { return base * std::pow(10.0, j % 4 * 5); };
    auto found = fitted(observations<double>(200, 40, scale).on_space(), b);
    EXPECT_TRUE(found.result.converged());
    for (int j = 0; j < 40; ++j) found.x[j] *= scale(j);
    EXPECT_LT(relative_error(found.x, plain.x), 1e-6);
  }
}

TEST(LsmrSolution, HasTheLeastNorm) {
  EXPECT_THAT(fitted(csr_from_dense({{1, 1000}}), std::vector{1000001.0}).x,
              near(std::vector{1.0, 1000.0}, 1e-9));
  const auto twins =
      fitted(csr_from_dense({{1, 2, 0}, {1, 2, 0}, {0, 0, 0}}), std::vector{4.0, 6.0, 1.0});
  EXPECT_TRUE(twins.result.converged());
  EXPECT_THAT(twins.x, near(std::vector{1.0, 2.0, 0.0}, 1e-12));
}

TEST(LsmrSolution, ConvergesWhereTheResidualIsJustAboveTheTolerance) {
  const auto a = observations<double>(200, 40, [](int) { return 1; });
  auto b = times(a, random_values(40, 1));
  weft::axpy(1e-7, weft::view_of(std::as_const(a.values)).slice(0, 200), weft::view_of(b));
  EXPECT_EQ(fitted(a.on_space(), b, {.rtol = 1e-8}).result.status, SolveStatus::converged);
}

TEST(LsmrSolution, IsRightWhereASmallResidualOrGradientWouldHideItsError) {
  HostCsr<double> line{.cols = 2};
  std::vector<double> b(600);
  for (int i = 0; i < 600; ++i) {
    line.add(0, 1);
    line.add(1, 1.7e9 + i / 60.0);
    line.end_row();
    b[i] = 20 + 0.5 * i / 60 + (i % 4 == 0 || i % 4 == 3 ? 0.01 : -0.01);
  }
  const auto slope = fitted(line.on_space(), b);
  EXPECT_TRUE(slope.result.converged());
  EXPECT_NEAR(slope.x[1], 0.5, 1e-4);

  auto weighted = observations<double>(200, 20, [](int) { return 1; });
  for (int k = 0; k < 9; ++k) weighted.values[k] *= 1e9;
  const auto x = random_values(20, 2);
  EXPECT_LT(relative_error(fitted(weighted.on_space(), times(weighted, x)).x, x), 1e-5);
}

TEST(LsmrStatus, NamesWhatEndedTheSolve) {
  const auto A = observations<double>(200, 40, [](int) { return 1; }).on_space();
  auto b = random_values(200, 1);
  const auto limited = fitted(A, b, {.max_iterations = 3}).result;
  EXPECT_EQ(limited.status, SolveStatus::iteration_limit);
  EXPECT_EQ(limited.iterations, 3);
  EXPECT_EQ(fitted(A, b, {.rtol = 1e-30}).result.status, SolveStatus::precision_limit);
  EXPECT_EQ(fitted(A, b, {.monitor = [](std::int64_t k, double) { return k < 2; }}).result.status,
            SolveStatus::cancelled);
  b[7] = NAN;
  EXPECT_EQ(fitted(A, b).result.status, SolveStatus::not_finite);
  EXPECT_ERROR(fitted(A, random_values(40, 1)), DimensionError, "A is 200 x 40");
}

TEST(LsmrOperators, MayBeCallables) {
  const auto A = observations<double>(200, 40, [](int) { return 1; }).on_space();
  const auto At = weft::transpose(A);
  const auto b = random_values(200, 1);
  Vector<> both(space(), 80);
  const auto x = both.view().slice(0, 40, 2);
  weft::lsmr(
      [&](auto in, auto out) {
        EXPECT_EQ(in.stride(), 1);
        weft::spmv(A, in, out);
      },
      [&](auto in, auto out) { weft::spmv(At, in, out); }, on_space(b), x);
  EXPECT_TRUE(same_bits(to_host(x), fitted(A, b).x));
}

}  // namespace
}  // namespace test
