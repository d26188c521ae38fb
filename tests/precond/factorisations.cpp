// ILU(k), IC(k) and the direct solver.
#include "support/flows.hpp"
#include "support/physical.hpp"

namespace test {
namespace {

/// How far M is from the inverse of `a`. It is applied in place.
template <class M, class T>
double inverse_error(M&& inverse, const HostCsr<T>& a) {
  const auto x = random_values<T>(a.cols, 2);
  auto z = on_space(times(a, x));
  inverse(z, z);
  return relative_error(to_host(z), x);
}

template <class T>
class FilledFactors : public testing::Test {};
TYPED_TEST_SUITE(FilledFactors, ValueTypes);

TYPED_TEST(FilledFactors, AreExactWithAllTheFill) {
  using T = TypeParam;
  const double rounding = is_single<T> ? 1e-4 : 1e-12;
  const auto general = network<T>(60, {1, 8}, 0.4), hermitian = network<T>(60, {1, 8});
  const auto H = hermitian.on_space();
  EXPECT_LT(inverse_error(weft::Ilu(general.on_space(), {.fill = 60}), general), rounding);
  EXPECT_LT(inverse_error(weft::Ic(weft::lower_triangle(H), {.fill = 60}), hermitian), rounding);
  EXPECT_LT(inverse_error(weft::Ic(weft::upper_triangle(H), {.fill = 60}), hermitian), rounding);
}

TEST(FillLevel, CountsTheEdgesOfAPath) {
  // In a ring of 6, the last fill joins rows 4 and 5 through rows 3, 2, 1 and 0, and they are
  // neighbours already. That of rows 3 and 5 has a path of 4 edges.
  const auto ring = network(6, {1, 5});
  const auto A = ring.on_space();
  EXPECT_GT(inverse_error(weft::Ilu(A, {.fill = 2, .reorder = false}), ring), 1e-4);
  EXPECT_LT(inverse_error(weft::Ilu(A, {.fill = 3, .reorder = false}), ring), 1e-12);
}

TEST(FillLevel, LowersTheIterationsWithTheBitsOfSerial) {
  const auto a = five_point(20);
  const auto A = a.on_space();
  const auto b = random_values(400, 1);
  std::int64_t before = 1000;
  for (const std::int64_t fill : {0, 1, 3}) {
    const auto found = solved(Method::cg, space(), A, b, {}, weft::Ic(A, {fill}));
    found.expect_same_as(
        solved(Method::cg, weft::Serial{}, a.view(), b, {}, weft::Ic(a.view(), {fill})));
    EXPECT_LT(found.result.iterations, before);
    before = found.result.iterations;
  }
}

TEST(FilledFactorsOrder, PutsConstraintsLastAndNamesTheCallersRow) {
  const auto a = stokes(3);
  EXPECT_LT(inverse_error(weft::Ilu(a.on_space(), {.fill = 30}), a), 1e-12);
  EXPECT_ERROR(weft::Ilu(csr_from_dense({{1, 0, 0}, {0, 0, 0}, {0, 0, 1}})), PivotError, "row 1 ");
}

TEST(FilledFactorsUpdate, TakesNewValuesOrChangesNothing) {
  const auto after = five_point(5, 7, -2, 1);
  weft::Ilu M(five_point(5).on_space(), {.fill = 25});
  M.update_values(after.on_space());
  EXPECT_ERROR(M.update_values(five_point(5, 0).on_space()), PivotError, "Ilu");
  EXPECT_ERROR(M.update_values(chain(25).on_space()), StructureError, "pattern");
  EXPECT_LT(inverse_error(M, after), 1e-13);
}

class Direct : public testing::Test {
 protected:
  void SetUp() override {
    if (!weft::has_direct_solver()) GTEST_SKIP() << "SuiteSparse is missing";
  }
};

template <class T>
class DirectOn : public Direct {};
TYPED_TEST_SUITE(DirectOn, ValueTypes);

TYPED_TEST(DirectOn, InvertsGeneralAndHermitianMatrices) {
  using T = TypeParam;
  for (const double drift : {0.0, 0.4}) {
    const auto a = network<T>(300, {1, 17}, drift);
    EXPECT_LT(inverse_error(weft::DirectSolver(a.on_space()), a), is_single<T> ? 1e-4 : 1e-12);
  }
}

TEST_F(Direct, InvertsNegativeIndefiniteAndSaddlePointMatrices) {
  for (const auto& a : {five_point(9, -4, 1, 1), five_point(9, 1.3), stokes(6, 1e-3)})
    EXPECT_LT(inverse_error(weft::DirectSolver(a.on_space()), a), 1e-10);
}

TEST_F(Direct, TakesRowsAndColumnsOfAnyScale) {
  weft::DirectSolver M(csr_from_dense({{2e100, 1e200}, {1e-200, 3e-100}}));
  auto z = on_space(std::vector{3e100, 4e-200});
  M(z, z);
  const auto x = to_host(z);
  EXPECT_NEAR(x[0], 1, 1e-14);
  EXPECT_NEAR(x[1], 1e-100, 1e-114);
}

TEST_F(Direct, RefusesASingularMatrixAndFactorsPastItsBudget) {
  const auto floating =
      tridiagonal<double>(50, -0.1, [](int i) { return i % 49 == 0 ? 0.1 : 0.2; }, -0.1);
  EXPECT_ERROR(weft::DirectSolver(floating.on_space()), PivotError, "singular");
  EXPECT_ERROR(weft::DirectSolver(csr_from_dense({{1, 0, 1}, {0, 0, 0}, {1, 1, 0}})), PivotError,
               "row 1 ");
  EXPECT_ERROR(weft::DirectSolver(csr_from_dense({{1, 0}, {0, NAN}})), PivotError, "row 1 ");
  EXPECT_ERROR(weft::DirectSolver(chain(99).on_space(), {.max_bytes = 99}), LimitError,
               "the limit is 99");
}

TEST_F(Direct, SolvesAConsistentSingularSystemOnRequest) {
  for (const double link : {1.0, 0.1}) {  // with pivots that are zero, and that are rounding errors
    HostCsr<double> parts{.cols = 60};
    for (int i = 0; i < 60; ++i) {
      if (i % 20 > 0) parts.add(i - 1, -link);
      parts.add(i, link * ((i % 20 > 0) + (i % 20 < 19) * 1.5));
      if (i % 20 < 19) parts.add(i + 1, -1.5 * link);
      parts.end_row();
    }
    const auto A = parts.on_space();
    EXPECT_ERROR(weft::DirectSolver(A, {.max_nullity = 2}), PivotError, "singular");
    weft::DirectSolver M(A, {.max_nullity = 8});
    EXPECT_EQ(M.nullity(), 3);
    const auto b = times(parts, random_values(60, 1));
    auto z = on_space(b);
    M(z, z);
    EXPECT_LT(relative_error(times(parts, to_host(z)), b), 1e-12);
  }
}

TEST_F(Direct, TakesNewValuesOrChangesNothing) {
  const auto after = five_point(5, 7, -2, 1);
  weft::DirectSolver M(five_point(5).on_space());
  M.update_values(after.on_space());
  EXPECT_ERROR(M.update_values(five_point(5, 0).on_space()), PivotError, "singular");
  EXPECT_LT(inverse_error(M, after), 1e-13);
}

}  // namespace
}  // namespace test
