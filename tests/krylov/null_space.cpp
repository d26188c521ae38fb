// A solve with a null space gives the least squares solution of least norm.
#include "support/physical.hpp"

namespace test {
namespace {

TEST(NullSpace, GivesTheLeastSquaresSolutionAndSaysSo) {
  // b is (1, 0, -1) plus a constant, for a free bar.
  const auto A = bar(3).on_space();
  for (const Method method : methods) {
    for (const auto& null_space :
         {weft::constant_null_space(A), weft::null_space(vector_of({2, 2, 2}))}) {
      auto x = vector_of({5, 5, 5});
      const auto result =
          solve(method, A, vector_of({1.001, 0.001, -0.999}), x, {.null_space = null_space});
      EXPECT_TRUE(result.converged());
      EXPECT_THAT(to_host(x), near({1, 0, -1}, 1e-12));
      EXPECT_NEAR(result.inconsistency, 0.001 * std::sqrt(1.5), 1e-8);
      EXPECT_THAT(std::string(result.message), HasSubstr("least squares"));
      EXPECT_EQ(solve(method, A, vector_of({1, 0, -1}), x, {.null_space = null_space}).message, "");
      EXPECT_TRUE(
          solve(method, A, vector_of({0.1, 0.1, 0.1}), x, {.null_space = null_space}).converged());
      EXPECT_THAT(to_host(x), Each(0));
    }
  }
}

TEST(NullSpace, HasAConstantForEachPartThatFloats) {
  const auto a = side_by_side<double>({neumann(30), five_point(6), neumann(9)});
  const auto A = a.on_space();
  const auto null_space = weft::constant_null_space(A);
  EXPECT_EQ(null_space.dimension, 2);
  EXPECT_EQ(weft::constant_null_space(five_point(6).on_space()).dimension, 0);

  std::vector<double> x(a.rows());
  for (int i = 0; i < a.rows(); ++i) x[i] = i < 900 ? i - 449.5 : i < 936 ? 7 : i - 976;
  auto b = times(a, x);
  for (int i = 0; i < a.rows(); ++i) b[i] += i < 900 ? 1e-3 : i < 936 ? 0 : -2e-3;
  const auto found =
      solved(Method::cg, space(), A, b, {.null_space = null_space}, weft::Multigrid(A));
  EXPECT_TRUE(found.result.converged());
  EXPECT_THAT(found.x, near(x, 1e-4));
  found.expect_same_as(solved(Method::cg, weft::Serial{}, a.view(), b,
                              {.null_space = weft::constant_null_space(a.view())},
                              weft::Multigrid(a.view())));
}

TEST(NullSpace, ServesAMatrixWithFewDigits) {
  auto a =
      diffusion(40, [](int x, int y) { return (x > 20 ? 1e3 : 1) * std::sqrt(1 + x + 2 * y); }, 0);
  auto x = straight_line(1600, -1, 1), b = times(a, x);
  for (double& load : b) load += 1e-2;
  for (double& value : a.values)
    value =
        std::ldexp(std::round(std::ldexp(value, 32 - std::ilogb(value))), std::ilogb(value) - 32);
  const auto A = a.on_space();
  const auto found = solved(Method::cg, space(), A, b, {.null_space = weft::constant_null_space(A)},
                            weft::Multigrid(A));
  EXPECT_TRUE(found.result.converged());
  EXPECT_THAT(found.x, near(x, 1e-3));
  EXPECT_EQ(weft::constant_null_space(
                tridiagonal(
                    9, -1.0, [](int i) { return (i % 8 == 0 ? 1 : 2) + 1e-9; }, -1.0)
                    .on_space())
                .dimension,
            0);
}

TEST(NullSpace, MayDifferOnTheLeftAndOnTheRight) {
  // Its null vector is (1, 1), and its transpose's (2, 1).
  const auto A = csr_from_dense({{1, -1}, {-2, 2}});
  const auto solve_with = [](const auto& matrix, const Vector<>& b,
                             const weft::NullSpace& null_space) {
    Vector<> x(space(), 2);
    EXPECT_TRUE(weft::gmres(matrix, b, x, {.null_space = null_space}).converged());
    return to_host(x);
  };
  EXPECT_THAT(
      solve_with(A, vector_of({4, -3}), weft::null_space(vector_of({1, 1}), vector_of({2, 1}))),
      near({1, -1}, 1e-12));
  EXPECT_THAT(solve_with(A, vector_of({2, -4}), weft::constant_null_space(A)),
              near({1, -1}, 1e-12));
  const auto T = weft::transpose(A);
  const auto x = solve_with(T, vector_of({1.5, -0.5}), weft::constant_null_space(T));
  EXPECT_NEAR(x[0] - 2 * x[1], 1, 1e-12);
}

TEST(NullSpace, TakesSeveralComplexVectors) {
  const auto A = side_by_side<Z>({bar<Z>(2), bar<Z>(2)}).on_space();
  const auto columns = vector_of<Z>({{1, 1}, 1, {1, 1}, 1, 0, {0, 2}, 0, {0, 2}});
  Vector<Z> x(space(), 4);
  const auto null_space =
      weft::null_space(weft::DenseMatrixView<const Z, Space>(space(), columns.data(), {4, 2}));
  EXPECT_TRUE(
      weft::cg(A, vector_of<Z>({3, -1, {0, 2}, 0}), x, {.null_space = null_space}).converged());
  weft::axpy(-1, vector_of<Z>({1, -1, {0, 0.5}, {0, -0.5}}), x);
  EXPECT_LT(weft::norm2(x), 1e-12);
}

TEST(NullSpace, ThatIsNoneIsRefused) {
  const auto b = vector_of({1, 0, -1});
  Vector<> x(space(), 3);
  const auto solve_with = [&](const auto& vectors, double ends = 0) {
    return weft::cg(bar(3, 1, ends).on_space(), b, x, {.null_space = weft::null_space(vectors)});
  };
  EXPECT_ERROR(solve_with(vector_of({1, 1, 1}), 0.01), ArgumentError, "aren't null vectors of A");
  const auto held = diffusion(30, [](int u, int v) { return u > 9 && v > 9 ? 1e9 : 1; }).on_space();
  const auto ones = on_space(std::vector(900, 1.0));
  EXPECT_ERROR(weft::cg(held, ones, Vector<>(space(), 900), {.null_space = weft::null_space(ones)}),
               ArgumentError, "aren't null vectors of A");
  EXPECT_ERROR(solve_with(vector_of({1, 1})), DimensionError, "a null vector");
  EXPECT_ERROR(solve_with(vector_of<float>({1, 1, 1})), ArgumentError, "x's type and space");
  EXPECT_ERROR(solve_with(vector_of({0, 0, 0})), ArgumentError,
               "vector 0 (counted from 0) is zero");
}

}  // namespace
}  // namespace test
