// What MINRES, flexible CG and COCG solve that CG doesn't.
#include "support/physical.hpp"

namespace test {
namespace {

template <class T>
class Minres : public testing::Test {};
TYPED_TEST_SUITE(Minres, ValueTypes);

TYPED_TEST(Minres, SolvesAnIndefiniteSystemWithTheBitsOfSerial) {
  using T = TypeParam;
  const auto a = tridiagonal<T>(
      300, number<T>(-1, 0.5), [](int i) { return number<T>(i % 7 < 3 ? -4.0 - i % 5 : 5, 0); },
      number<T>(-1, -0.5));
  const auto definite = tridiagonal<T>(300, T(-1), [](int i) { return T(4 + i % 3); }, T(-1));
  const auto x = random_values<T>(300, 1), b = times(a, x);
  const auto A = a.on_space(), D = definite.on_space();
  const auto expect_solution = [&](const Solved<T>& found, const Solved<T>& on_serial) {
    EXPECT_EQ(found.result.status, SolveStatus::converged);
    EXPECT_LT(relative_error(found.x, x), sizeof(weft::RealOf<T>) == 4 ? 1e-4 : 1e-7);
    found.expect_same_as(on_serial);
  };
  const Method m = Method::minres;
  expect_solution(solved(m, space(), A, b, {}), solved(m, weft::Serial{}, a.view(), b, {}));
  expect_solution(solved(m, space(), A, b, {}, weft::Jacobi(D)),
                  solved(m, weft::Serial{}, a.view(), b, {}, weft::Jacobi(definite.view())));
  expect_solution(solved(m, space(), A, b, {}, weft::Ic0(D)),
                  solved(m, weft::Serial{}, a.view(), b, {}, weft::Ic0(definite.view())));
}

TEST(MinresHistory, IsThatOfFullGmres) {
  const auto A = five_point(12, 3.5).on_space();
  const auto b = random_values(144, 1);
  const auto ours = solved(Method::minres, space(), A, b, {.max_iterations = 25}).result;
  const auto full = solved(Method::gmres, space(), A, b, {.max_iterations = 25}).result;
  EXPECT_THAT(ours.history, near(full.history, 1e-10));
  EXPECT_NEAR(ours.residual, ours.history.back(), 1e-12);
}

TEST(MinresPreconditioner, MayBeNegativeButNotIndefinite) {
  const auto negative = five_point(10, -4, 1, 1).on_space();
  EXPECT_TRUE(
      solved(Method::minres, space(), negative, random_values(100, 1), {}, weft::Jacobi(negative))
          .result.converged());

  const auto A =
      tridiagonal<double>(40, -1, [](int i) { return i % 2 == 0 ? -4.0 : 5.0; }, -1).on_space();
  const auto found =
      solved(Method::minres, space(), A, random_values(40, 1), {}, weft::Jacobi(A)).result;
  EXPECT_EQ(found.status, SolveStatus::breakdown);
  EXPECT_THAT(found.message, HasSubstr("the preconditioner isn't definite"));
}

TEST(MinresSaddlePoint, TakesThreeIterationsWithTheExactSchurComplement) {
  // [2 0 1; 0 4 1; 1 1 0], whose Schur complement is 3/4 (Murphy, Golub and Wathen, 2000).
  const auto A = csr_from_dense({{2, 0, 1}, {0, 4, 1}, {1, 1, 0}});
  const weft::Jacobi M(csr_from_dense({{2, 0, 0}, {0, 4, 0}, {0, 0, 0.75}}));
  const auto found = solved(Method::minres, space(), A, std::vector{5.0, 11.0, 3.0}, {}, M);
  EXPECT_LE(found.result.iterations, 3);
  EXPECT_THAT(found.x, near({1, 2, 3}, 1e-12));
}

TEST(FlexibleCg, NeedsFewerIterationsThanCgUnderAnInnerSolve) {
  const auto a = diffusion(40, [](int x, int y) { return 1 + (x * y) % 17; });
  const auto A = a.on_space();
  const auto x = random_values(1600, 1), b = times(a, x);
  const auto inner = [&] {
    return weft::inner_solve<double, Space>("cg", A.view(), {}, {.rtol = 0.5});
  };
  const auto flexible = solved(Method::fcg, space(), A, b, {}, inner());
  EXPECT_TRUE(flexible.result.converged());
  EXPECT_LT(relative_error(flexible.x, x), 1e-3);
  const auto plain = solved(Method::cg, space(), A, b,
                            {.max_iterations = flexible.result.iterations * 3}, inner());
  EXPECT_FALSE(plain.result.converged());
}

TEST(FlexibleCg, IsCgForAFixedPreconditioner) {
  const auto A = five_point(15).on_space();
  const auto b = random_values(225, 1);
  solved(Method::fcg, space(), A, b, {}, weft::Jacobi(A))
      .expect_same_as(solved(Method::cg, space(), A, b, {}, weft::Jacobi(A)));
  EXPECT_THAT(solved(Method::fcg, space(), A, b, {}, weft::Ic0(A)).result.history,
              near(solved(Method::cg, space(), A, b, {}, weft::Ic0(A)).result.history, 1e-12));
}

TEST(Cocg, SolvesADampedWaveAndNamesAHermitianMatrix) {
  const auto a = tridiagonal<Z>(
      300, Z(-1, 0.01), [](int i) { return Z(1.9, -0.1 - i % 3 * 0.01); }, Z(-1, 0.01));
  const auto A = a.on_space();
  const auto x = random_values<Z>(300, 1), b = times(a, x);
  const auto found = solved(Method::cocg, space(), A, b, {}, weft::Jacobi(A));
  EXPECT_TRUE(found.result.converged());
  EXPECT_LT(relative_error(found.x, x), 1e-6);
  found.expect_same_as(
      solved(Method::cocg, weft::Serial{}, a.view(), b, {}, weft::Jacobi(a.view())));
  EXPECT_EQ(solved(Method::cocg, space(), A, b, {}, weft::Ilu0(A)).result.iterations, 1);

  const auto hermitian =
      tridiagonal<Z>(300, Z(-1, 1), [](int) { return Z(2); }, Z(-1, -1)).on_space();
  const auto refused = solved(Method::cocg, space(), hermitian, b, {}).result;
  EXPECT_EQ(refused.status, SolveStatus::breakdown);
  EXPECT_THAT(refused.message, HasSubstr("A isn't symmetric"));
}

}  // namespace
}  // namespace test
