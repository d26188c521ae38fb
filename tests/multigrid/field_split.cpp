#include "support/flows.hpp"

namespace test {
namespace {

template <class M>
std::int64_t iterations_on(const HostCsr<double>& a, M&& split, Method method = Method::gmres) {
  const auto found =
      solved(method, space(), a.on_space(), random_values(a.cols, 1), {.rtol = 1e-8}, split);
  EXPECT_TRUE(found.result.converged()) << found.result.message;
  return found.result.iterations;
}

TEST(FieldSplit, NeedsFewIterationsOnStokesAndDarcyFlowOfAnyScale) {
  for (const auto& a : {stokes(24), stokes(24, 1e-6), stokes(24, 0, 1)})
    EXPECT_LE(iterations_on(a, weft::FieldSplit(a.on_space())), 60);
}

TEST(FieldSplit, FindsASmallFluxBesideALargePressure) {
  const auto a = stokes(24, 0, 1e10);
  auto x = random_values(a.cols, 1);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = i % 3 == 2 ? 2e7 + 1e3 * x[i] : 1e-7 * x[i];
  const auto A = a.on_space();
  const auto found = solved(Method::gmres, space(), A, times(a, x), {}, weft::FieldSplit(A));
  EXPECT_TRUE(found.result.converged());
  for (std::size_t i = 0; i < x.size(); i += 3) EXPECT_NEAR(found.x[i], x[i], 1e-12);
}

TEST(FieldSplit, HasTheBitsOfSerial) {
  const auto a = stokes(12);
  const auto b = random_values(a.cols, 1);
  solved(Method::gmres, space(), a.on_space(), b, {}, weft::FieldSplit(a.on_space()))
      .expect_same_as(
          solved(Method::gmres, weft::Serial{}, a.view(), b, {}, weft::FieldSplit(a.view())));
}

TEST(FieldSplit, TakesASchurComplementOfEitherSignAndServesMinres) {
  const auto a = stokes(16);
  const auto A = a.on_space();
  auto mass = weft::identity_matrix<double>(space(), 256);
  const auto triangular = iterations_on(a, weft::FieldSplit(A, mass));
  const auto diagonal =
      iterations_on(a, weft::FieldSplit(A, mass, {.triangular = false}), Method::minres);
  EXPECT_LT(triangular, diagonal);
  EXPECT_LE(diagonal, 100);
  weft::scale(-1, mass.values());
  EXPECT_EQ(iterations_on(a, weft::FieldSplit(A, weft::Slice{2, 256, 3}, mass)), triangular);
}

TEST(FieldSplit, TakesNewValues) {
  const auto after = stokes(12, 50);
  weft::FieldSplit M(stokes(12).on_space());
  M.update_values(after.on_space());
  EXPECT_EQ(iterations_on(after, M), iterations_on(after, weft::FieldSplit(after.on_space())));
  EXPECT_ERROR(M.update_values(chain(432).on_space()), StructureError, "pattern");
}

TEST(FieldSplit, RefusesWhatIsNoSaddlePoint) {
  const auto A = stokes(2).on_space();
  EXPECT_ERROR(weft::FieldSplit(chain(5).on_space()), ArgumentError, "0 of A's 5 rows");
  EXPECT_ERROR(weft::FieldSplit(A, A), DimensionError, "the second field has 4 rows");
  EXPECT_ERROR(weft::FieldSplit(A, on_space(std::vector{2, 2})), ArgumentError, "second field");
  EXPECT_ERROR(weft::FieldSplit(A, on_space(std::vector{2, 5, 11})), PivotError, "row 8 ");
}

}  // namespace
}  // namespace test
