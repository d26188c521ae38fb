#include "support/support.hpp"

namespace test {
namespace {

TEST(Elementwise, ComputesEachFormula) {
  const auto x = vector_of({1, 2, 3});
  auto y = vector_of({10, 20, 30});
  Vector<> w(space(), 3);
  weft::axpy(2, x, y);
  EXPECT_THAT(to_host(y), ElementsAre(12, 24, 36));
  weft::axpby(-1, x, 0.5, y);
  EXPECT_THAT(to_host(y), ElementsAre(5, 10, 15));
  weft::waxpby(3, x, -2, y, w);
  EXPECT_THAT(to_host(w), ElementsAre(-7, -14, -21));
  weft::scale(-2, w);
  EXPECT_THAT(to_host(w), ElementsAre(14, 28, 42));
}

TEST(Elementwise, ZeroBetaNeverReadsY) {
  const weft::Scalar<double, Space> zero(space());
  auto y = vector_of({nan, inf});
  weft::axpby(2, vector_of({1, 2}), 0, y);
  EXPECT_THAT(to_host(y), ElementsAre(2, 4));
  weft::waxpby(3, vector_of({1, 2}), zero, vector_of({nan, inf}), y);
  EXPECT_THAT(to_host(y), ElementsAre(3, 6));
}

TEST(Elementwise, AReductionsScalarServesAsAFactor) {
  auto x = vector_of({3, 4});
  weft::Scalar<double, Space> s(space());
  weft::norm2(x, s);
  weft::axpby(s, vector_of({1, 2}), s, x);
  EXPECT_THAT(to_host(x), ElementsAre(20, 30));

  auto z = vector_of<Z>({{1, 2}});
  weft::scale(s, z);
  weft::scale(weft::Scalar<Z, Space>(space(), {0, 1}), z);
  EXPECT_THAT(to_host(z), ElementsAre(Z(-10, 5)));
}

TEST(Elementwise, ARealFactorKeepsAComplexInfinityInItsOwnPart) {
  auto y = vector_of<Z>({{inf, 2}});
  weft::axpy(2, vector_of<Z>({{1, 1}}), y);
  EXPECT_THAT(to_host(y), ElementsAre(Z(inf, 4)));
}

TEST(Elementwise, TheOutputMayBeAnInputOrInterleaveWithOne) {
  auto x = vector_of({1, 10, 2, 20});
  weft::axpy(1, x.view().slice(0, 2, 2), x.view().slice(1, 2, 2));
  EXPECT_THAT(to_host(x), ElementsAre(1, 11, 2, 22));
  weft::waxpby(2, x, 1, x, x);
  EXPECT_THAT(to_host(x), ElementsAre(3, 33, 6, 66));
}

TEST(Elementwise, RefusesBadOperandsAndLeavesThemAlone) {
  auto x = vector_of({1, 2, 3, 4});
  const auto v = x.view();
  EXPECT_ERROR(weft::axpy(1, v.slice(0, 3), v.slice(1, 3)), ArgumentError, "axpy: y overlaps x");
  EXPECT_ERROR(weft::axpy(1, v.slice(0, 2), v.slice(0, 2, 2)), ArgumentError, "overlaps");
  EXPECT_ERROR(weft::scale(weft::ScalarView(space(), x.data() + 2), x), ArgumentError, "alpha");
  EXPECT_ERROR(weft::axpby(1, vector_of({1}), 1, x), DimensionError,
               "axpby: x has 1 elements, but y has 4");
  EXPECT_THAT(to_host(x), ElementsAre(1, 2, 3, 4));
}

TEST(Elementwise, EmptyOperandsAreValid) {
  Vector<> x(space(), 0);
  weft::fill(x, 1);
  weft::scale(2, x);
  weft::waxpby(1, x, 1, x, x);
  EXPECT_TRUE(to_host(x).empty());
}

template <class T>
class ElementwiseOf : public testing::Test {};
TYPED_TEST_SUITE(ElementwiseOf, ValueTypes);

TYPED_TEST(ElementwiseOf, WaxpbyRoundsEachOperationOnUnalignedViews) {
  using T = TypeParam;
  constexpr int n = 20011;
  const auto hx = random_values<T>(n + 1, 1);
  const auto hy = random_values<T>(2 * n, 2);
  const auto factors = random_values<T>(2, 3);
  std::vector<T> expected(n);
  for (int i = 0; i < n; ++i) expected[i] = factors[0] * hx[i + 1] + factors[1] * hy[2 * i];

  const auto x = on_space(hx);
  const auto y = on_space(hy);
  Vector<T> w(space(), n);
  weft::waxpby(factors[0], x.view().slice(1, n), factors[1], y.view().slice(0, n, 2), w);
  EXPECT_TRUE(same_bits(to_host(w), expected));
}

}  // namespace
}  // namespace test
