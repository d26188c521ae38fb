#include <algorithm>
#include <cmath>

#include "support/order.hpp"
#include "support/support.hpp"

namespace test {
namespace {

TEST(Reductions, DotConjugatesItsFirstArgument) {
  EXPECT_EQ(weft::dot(vector_of({1, 2, 3}), vector_of({4, -5, 6})), 12);
  EXPECT_EQ(weft::dot(vector_of<Z>({{1, 2}}), vector_of<Z>({{3, 4}})), Z(11, -2));
  EXPECT_ERROR(weft::dot(vector_of({1}), vector_of({1, 2})), DimensionError, "dot: x has 1");
}

TEST(Reductions, OfNothingGiveTheIdentity) {
  const Vector<> x(space(), 0);
  EXPECT_EQ(weft::sum(x), 0);
  EXPECT_EQ(weft::dot(x, x), 0);
  EXPECT_EQ(weft::norm2(x), 0);
  EXPECT_EQ(weft::min(x), inf);
  EXPECT_EQ(weft::max(x), -inf);
}

TEST(Reductions, MaxOfNegativesIsNegative) {
  EXPECT_EQ(weft::max(vector_of({-8, -0.5, -3})), -0.5);
  EXPECT_EQ(weft::min(vector_of<float>({8, 0.5, 3})), 0.5F);
}

TEST(Reductions, MinAndMaxFindTheirElementAtEverySize) {
  for (const int n : awkward_sizes) {
    if (n == 0) continue;
    const auto host = random_values(n, 4);
    const auto x = on_space(host);
    EXPECT_EQ(weft::min(x), std::ranges::min(host)) << n;
    EXPECT_EQ(weft::max(x), std::ranges::max(host)) << n;
  }
}

TEST(Reductions, ANanAnywherePropagates) {
  for (const int at : {0, 77, 256, 29999}) {
    auto host = random_values(30000, 5);
    host[at] = nan;
    host[1000] = inf;
    const auto x = on_space(host);
    EXPECT_THAT((std::vector{weft::min(x), weft::max(x), weft::norm2(x)}), Each(IsNan())) << at;
  }
}

TEST(Reductions, IntoAScalarGiveTheSameValue) {
  const auto x = on_space(random_values(30000, 6));
  Vector<> out(space(), 5);
  const auto slot = [&](int i) { return weft::ScalarView(space(), out.data() + i); };
  weft::dot(x, x, slot(0));
  weft::sum(x, slot(1));
  weft::norm2(x, slot(2));
  weft::min(x, slot(3));
  weft::max(x, slot(4));
  EXPECT_THAT(to_host(out), ElementsAre(weft::dot(x, x), weft::sum(x), weft::norm2(x), weft::min(x),
                                        weft::max(x)));
}

TEST(Norm2, NeitherOverflowsNorUnderflows) {
  EXPECT_DOUBLE_EQ(weft::norm2(vector_of({5e200, 12e200})), 13e200);
  EXPECT_DOUBLE_EQ(weft::norm2(vector_of({5e-200, 12e-200})), 13e-200);
  EXPECT_FLOAT_EQ(weft::norm2(vector_of<float>({5e25F, 12e25F})), 13e25F);
  EXPECT_FLOAT_EQ(weft::norm2(vector_of<float>({5e-25F, 12e-25F})), 13e-25F);
  EXPECT_DOUBLE_EQ(weft::norm2(vector_of<Z>({{5e200, -12e200}})), 13e200);
  EXPECT_EQ(weft::norm2(vector_of({1e-300, 1e300, 1})), 1e300);
  EXPECT_EQ(weft::norm2(vector_of({1, -inf})), inf);
}

template <class R>
void expect_exact_norms_at_every_scale() {
  using Limits = std::numeric_limits<R>;
  // 1024 threes and 1024 fours have the norm 160.
  std::vector<R> host(2048);
  for (int e = Limits::min_exponent - Limits::digits; e < Limits::max_exponent - 8; e += 5) {
    for (std::size_t i = 0; i < host.size(); ++i) host[i] = std::ldexp(R(3 + i % 2), e);
    ASSERT_EQ(weft::norm2(on_space(host)), std::ldexp(R(160), e)) << e;
  }
}

TEST(Norm2, IsExactFromSubnormalsToTheLargestValues) {
  expect_exact_norms_at_every_scale<float>();
  expect_exact_norms_at_every_scale<double>();
}

template <class T>
class Order : public testing::Test {};
TYPED_TEST_SUITE(Order, ValueTypes);

TYPED_TEST(Order, SumDotAndNormHaveTheDocumentedBits) {
  using T = TypeParam;
  for (const int n : awkward_sizes) {
    const auto hx = random_values<T>(n, 7);
    const auto hy = random_values<T>(n, 8);
    std::vector<T> products;
    std::vector<weft::RealOf<T>> squares;
    for (int i = 0; i < n; ++i) {
      if constexpr (std::is_arithmetic_v<T>) {
        products.push_back(hx[i] * hy[i]);
        squares.push_back(hx[i] * hx[i]);
      } else {
        products.push_back(conj(hx[i]) * hy[i]);
        squares.push_back(norm(hx[i]));
      }
    }
    const auto x = on_space(hx);
    EXPECT_TRUE(same_bits(weft::sum(x), documented_sum(hx))) << n;
    EXPECT_TRUE(same_bits(weft::dot(x, on_space(hy)), documented_sum(products))) << n;
    EXPECT_TRUE(same_bits(weft::norm2(x), std::sqrt(documented_sum(squares)))) << n;
  }
}

TEST(Order, IgnoresAlignmentAndStride) {
  const auto host = random_values(50001, 9);
  Vector<> wide(space(), 150010);
  for (const int stride : {1, 3}) {
    const auto x = wide.view().slice(1, 50001, stride);
    weft::copy(weft::view_of(host), x);
    EXPECT_TRUE(same_bits(weft::sum(x), documented_sum(host)));
  }
}

TEST(Order, HoldsPastOneWaveOfBlocks) {
  const auto host = random_values(5'000'003, 10);
  EXPECT_TRUE(same_bits(weft::sum(on_space(host)), documented_sum(host)));
}

}  // namespace
}  // namespace test
