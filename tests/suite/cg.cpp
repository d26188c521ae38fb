#include <cmath>

#include "support/matrices.hpp"

namespace test {
namespace {

using weft::SolveStatus;

/// Hermitian, positive definite, and badly scaled.
template <class T = double>
HostCsr<T> chain(int n) {
  const auto diagonal = [](int i) {
    return T(static_cast<weft::RealOf<T>>(2.01 + i % 7 * (i % 3)));
  };
  if constexpr (std::is_arithmetic_v<T>) {
    return tridiagonal<T>(n, -1, diagonal, -1);
  } else {
    return tridiagonal<T>(n, {-0.75, -0.5}, diagonal, {-0.75, 0.5});
  }
}

TEST(Cg, SolvesASmallSystem) {
  const auto A = csr_from_dense({{4, 1}, {1, 3}});
  Vector<> x(space(), 2);
  const auto result = weft::cg(A, vector_of({6, 7}), x, {.rtol = 1e-14});
  EXPECT_EQ(result.status, SolveStatus::converged);
  EXPECT_EQ(result.iterations, 2);
  EXPECT_THAT(to_host(x), ElementsAre(testing::DoubleEq(1), testing::DoubleEq(2)));
}

TEST(Cg, AnExactGuessConvergesInNoIterations) {
  const auto A = csr_from_dense({{4, 1}, {1, 3}});
  auto x = vector_of({1, 2});
  auto result = weft::cg(A, vector_of({6, 7}), x, weft::Jacobi(A));
  EXPECT_TRUE(result.converged());
  EXPECT_EQ(result.iterations, 0);
  EXPECT_THAT(to_host(x), ElementsAre(1, 2));

  for (int round = 0; round < 2; ++round) {  // from a guess, and then from zero
    result = weft::cg(A, vector_of({0, 0}), x, weft::Jacobi(A));
    EXPECT_TRUE(result.converged());
    EXPECT_EQ(result.iterations, 0);
    EXPECT_EQ(result.residual, 0);
    EXPECT_THAT(to_host(x), ElementsAre(0, 0));
  }
}

TEST(Cg, AnEmptySystemConverges) {
  const weft::CsrMatrix<double, Space> A(space(), 0, 0);
  Vector<> x(space());
  EXPECT_TRUE(weft::cg(A, Vector<>(space()), x, weft::Jacobi(A)).converged());
}

TEST(Cg, ReportsBreakdownWithXFinite) {
  Vector<> x(space(), 2);
  const auto result = weft::cg(csr_from_dense({{0, 1}, {1, 0}}), vector_of({1, 0}), x);
  EXPECT_EQ(result.status, SolveStatus::breakdown);
  EXPECT_EQ(result.residual, 1);
  EXPECT_THAT(to_host(x), ElementsAre(0, 0));
  EXPECT_EQ(weft::cg(csr_from_dense({{2, 0}, {0, -1}}), vector_of({1, 1}), x).status,
            SolveStatus::breakdown);
}

TEST(Cg, ReportsInputThatIsNotFinite) {
  auto x = vector_of({1, 1});
  EXPECT_EQ(weft::cg(csr_from_dense({{1, 0}, {0, 1}}), vector_of({nan, 1}), x).status,
            SolveStatus::not_finite);
  EXPECT_EQ(weft::cg(csr_from_dense({{inf, 0}, {0, 1}}), vector_of({1, 1}), x).status,
            SolveStatus::not_finite);
  EXPECT_THAT(to_host(x), ElementsAre(1, 1));
}

TEST(Cg, StopsAtTheIterationLimitWithTheTrueResidual) {
  const auto A = chain(500).on_space();
  const auto b = on_space(random_values(500, 1));
  for (const int limit : {0, 1, 7}) {
    Vector<> x(space(), 500);
    const auto result = weft::cg(A, b, x, {.max_iterations = limit});
    EXPECT_EQ(result.status, SolveStatus::iteration_limit);
    EXPECT_EQ(result.iterations, limit);
    auto r = weft::copy_to(space(), b);
    weft::spmv(-1, A, x, 1, r);
    EXPECT_EQ(result.residual, weft::norm2(r) / weft::norm2(b));
  }
}

TEST(Cg, AnUnreachableToleranceIsNeverCalledConverged) {
  const auto A = chain<float>(500).on_space();
  Vector<float> x(space(), 500);
  const auto result = weft::cg(A, on_space(random_values<float>(500, 2)), x, {.rtol = 1e-12});
  EXPECT_EQ(result.status, SolveStatus::breakdown);
  EXPECT_LT(result.residual, 1e-6);
  EXPECT_LT(result.iterations, 2000);
}

TEST(Cg, TheAbsoluteToleranceAloneCanEndASolve) {
  const auto b = on_space(random_values(500, 3));
  Vector<> x(space(), 500);
  const auto result = weft::cg(chain(500).on_space(), b, x, {.rtol = 0, .atol = 1e-3});
  EXPECT_TRUE(result.converged());
  EXPECT_THAT(result.residual * weft::norm2(b),
              testing::AllOf(testing::Le(1e-3), testing::Gt(1e-5)));
}

TEST(Cg, TheScaleOfBChangesOnlyTheScaleOfX) {
  const auto A = chain(300).on_space();
  std::vector<double> unscaled;
  for (const int exponent : {0, 700, -700}) {
    auto b = on_space(random_values(300, 4));
    weft::scale(std::ldexp(1.0, exponent), b);
    Vector<> x(space(), 300);
    EXPECT_TRUE(weft::cg(A, b, x, weft::Jacobi(A)).converged());
    weft::scale(std::ldexp(1.0, -exponent), x);
    if (exponent == 0) unscaled = to_host(x);
    EXPECT_TRUE(same_bits(to_host(x), unscaled));
  }
}

TEST(Cg, TakesStridedViewsAndACallableAsThePreconditioner) {
  auto storage = vector_of({0, 6, 0, 7});
  const auto halve = [](auto r, auto z) { weft::axpby(0.5, r, 0, z); };
  EXPECT_TRUE(weft::cg(csr_from_dense({{4, 1}, {1, 3}}), storage.view().slice(1, 2, 2),
                       storage.view().slice(0, 2, 2), halve)
                  .converged());
  EXPECT_THAT(to_host(storage), ElementsAre(testing::DoubleEq(1), 6, testing::DoubleEq(2), 7));
}

TEST(Cg, RefusesBadArguments) {
  const auto A = csr_from_dense({{4, 1}, {1, 3}});
  const auto b = vector_of({6, 7});
  Vector<> x(space(), 2);
  EXPECT_ERROR(weft::cg(csr_from_dense({{1, 2}}), b, x), DimensionError, "must be square");
  EXPECT_ERROR(weft::cg(A, vector_of({1}), x), DimensionError, "b has 1 elements");
  EXPECT_ERROR(weft::cg(A, x, x), ArgumentError, "x overlaps b");
  EXPECT_ERROR(weft::cg(A, b, x, {.rtol = -1}), ArgumentError, "rtol is -1");
  EXPECT_ERROR(weft::cg(A, b, x, {.atol = nan}), ArgumentError, "atol is nan");
  EXPECT_ERROR(weft::cg(A, b, x, weft::Jacobi(csr_from_dense({{1}}))), DimensionError, "Jacobi");
}

TEST(Jacobi, SumsDuplicatesOnTheDiagonal) {
  const HostCsr<> a{2, {0, 3, 4}, {0, 1, 0, 1}, {1, 9, 3, -2}};
  auto z = vector_of({8, 8});
  weft::Jacobi(a.on_space())(z, z);
  EXPECT_THAT(to_host(z), ElementsAre(2, -4));
}

TEST(Jacobi, NamesTheFirstRowWithABadPivot) {
  EXPECT_ERROR(weft::Jacobi(csr_from_dense({{1, 0, 0}, {1, 0, 0}, {0, 0, 0}})), PivotError,
               "row 1 (counted from 0) is zero or missing");
  EXPECT_ERROR(weft::Jacobi(csr_from_dense({{nan}})), PivotError, "not finite");
  EXPECT_ERROR(weft::Jacobi(csr_from_dense({{1e-320}})), PivotError, "too small");
}

template <class T>
class CgOf : public testing::Test {};
TYPED_TEST_SUITE(CgOf, ValueTypes);

TYPED_TEST(CgOf, FindsAKnownSolutionWithTheBitsOfSerial) {
  using T = TypeParam;
  constexpr int n = 20000;
  const double rtol = sizeof(weft::RealOf<T>) == 4 ? 1e-5 : 1e-12;
  const auto a = chain<T>(n);
  const auto solution = random_values<T>(n, 5);
  std::vector<T> b(n), serial_x(n);
  weft::spmv(a.view(), weft::view_of(solution), weft::view_of(b));
  const auto serial = weft::cg(a.view(), weft::view_of(b), weft::view_of(serial_x),
                               weft::Jacobi(a.view()), {.rtol = rtol});

  const auto A = a.on_space();
  Vector<T> x(space(), n);
  const auto result = weft::cg(A, on_space(b), x, weft::Jacobi(A), {.rtol = rtol});
  EXPECT_TRUE(result.converged());
  EXPECT_EQ(result.iterations, serial.iterations);
  EXPECT_EQ(result.residual, serial.residual);
  EXPECT_TRUE(same_bits(to_host(x), serial_x));
  weft::axpy(-1, on_space(solution), x);
  EXPECT_LT(weft::norm2(x), 100 * rtol * weft::norm2(weft::view_of(solution)));
}

TEST(Cg, TakesASingleMatrixAndItsJacobiWithDoubleVectors) {
  const auto A = weft::copy_to<float>(space(), csr_from_dense({{4, 1}, {1, 3}}));
  Vector<> x(space(), 2);
  const auto result = weft::cg(A, vector_of({6, 7}), x, weft::Jacobi(A), {.rtol = 1e-14});
  EXPECT_EQ(testing::PrintToString(result.status), "converged");
  EXPECT_THAT(to_host(x), testing::Pointwise(testing::DoubleNear(1e-13), {1.0, 2.0}));
}

bool copy_across(weft::VectorView<const double, Space> r, weft::VectorView<double, Space> z) {
  weft::copy(r, z);
  return true;
}

TEST(Cg, TakesAnyCallableAsAPreconditioner) {
  const auto A = csr_from_dense({{4, 1}, {1, 3}});
  const auto b = vector_of({6, 7});
  EXPECT_EQ(weft::cg(A, b, Vector<>(space(), 2), copy_across).iterations, 2);
  auto changing = [calls = 0](auto r, auto z) mutable {
    weft::copy(r, z);
    return ++calls;
  };
  EXPECT_EQ(weft::cg(A, b, Vector<>(space(), 2), changing).iterations, 2);
}

}  // namespace
}  // namespace test
