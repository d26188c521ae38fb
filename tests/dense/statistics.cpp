#include <algorithm>
#include <cmath>

#include "support/order.hpp"
#include "support/support.hpp"

namespace test {
namespace {

using testing::FieldsAre;

TEST(Statistics, OfASmallVector) {
  const auto x = vector_of({2, -4, 4, -4, 5, 5, 7, 9});
  EXPECT_EQ(weft::product(x), 201600);
  EXPECT_THAT(weft::minmax(x), FieldsAre(-4, 9));
  EXPECT_EQ(weft::norm1(x), 40);
  EXPECT_EQ(weft::norm_inf(vector_of({1, -3, 2})), 3);
  EXPECT_EQ(weft::mean(x), 3);
  EXPECT_DOUBLE_EQ(weft::variance(x), 20);
  EXPECT_EQ(weft::count(x, 5), 2);
}

TEST(Statistics, OfComplexNumbersUseTheModulus) {
  const auto z = vector_of<Z>({{3, 4}, {-5, 12}});
  EXPECT_EQ(weft::product(z), Z(-63, 16));
  EXPECT_EQ(weft::norm1(z), 18);
  EXPECT_EQ(weft::norm_inf(z), 13);
  EXPECT_EQ(weft::mean(z), Z(-1, 8));
  EXPECT_EQ(weft::variance(z), 32);
}

TEST(Statistics, OfIntegersAreExactPast2To53) {
  const std::int64_t big = (std::int64_t{1} << 60) + 1;
  const auto x = vector_of<std::int64_t>({big, -3, big});
  EXPECT_EQ(weft::sum(x), 2 * big - 3);
  EXPECT_THAT(weft::argmax(x), FieldsAre(big, 0));
  EXPECT_EQ(weft::min(x), -3);
  EXPECT_EQ(weft::mean(vector_of<int>({2'000'000'000, 2'000'000'001})), 2'000'000'000.5);
  EXPECT_EQ(weft::variance(vector_of<int>({1, 2})), 0.25);
}

TEST(Statistics, OfNothing) {
  const Vector<> x(space(), 0);
  EXPECT_EQ(weft::product(x), 1);
  EXPECT_THAT(weft::minmax(x), FieldsAre(inf, -inf));
  EXPECT_THAT(weft::argmin(x), FieldsAre(inf, -1));
  EXPECT_EQ(weft::norm_inf(x), 0);
  EXPECT_EQ(weft::count(x, 0), 0);
  EXPECT_THAT((std::vector{weft::mean(x), weft::variance(x)}), Each(IsNan()));
}

TEST(Statistics, TheLowestIndexWinsATie) {
  for (const int n : awkward_sizes) {
    if (n == 0) continue;
    auto host = random_values(n, 1);
    for (double& value : host) value = std::round(value / 100);
    const auto x = on_space(host);
    EXPECT_EQ(weft::argmin(x).index, std::ranges::min_element(host) - host.begin()) << n;
    EXPECT_EQ(weft::argmax(x).index, std::ranges::max_element(host) - host.begin()) << n;
  }
  EXPECT_THAT(weft::argmin(on_space(std::vector(5000, inf))), FieldsAre(inf, 0));
}

TEST(Statistics, TheFirstNanWins) {
  auto host = random_values(30000, 2);
  host[29000] = host[777] = host[801] = nan;
  const auto x = on_space(host);
  EXPECT_THAT(weft::argmin(x), FieldsAre(IsNan(), 777));
  EXPECT_THAT(weft::argmax(x), FieldsAre(IsNan(), 777));
  EXPECT_THAT(weft::minmax(x), FieldsAre(IsNan(), IsNan()));
  EXPECT_THAT((std::vector{weft::norm1(x), weft::norm_inf(x), weft::variance(x),
                           weft::variance(vector_of({nan}))}),
              Each(IsNan()));
}

TEST(Statistics, VarianceSurvivesALargeMean) {
  Vector<> x(space(), 100001);
  weft::iota(x, 1e12);
  EXPECT_NEAR(weft::variance(x), (100001.0 * 100001 - 1) / 12, 1e-3);
}

template <class T>
class TypedStatistics : public testing::Test {};
TYPED_TEST_SUITE(TypedStatistics, ValueTypes);

TYPED_TEST(TypedStatistics, HaveTheBitsOfSerial) {
  for (const int n : {100, 300, 70001}) {
    auto host = random_values<TypeParam>(n, 3);
    const auto x = on_space(host);
    const auto reference = weft::view_of(host);
    EXPECT_TRUE(same_bits(weft::mean(x), weft::mean(reference)));
    EXPECT_TRUE(same_bits(weft::variance(x), weft::variance(reference)));
    EXPECT_TRUE(same_bits(weft::norm1(x), weft::norm1(reference)));
    for (TypeParam& value : host) value = TypeParam(1) + value * weft::RealOf<TypeParam>(1e-5);
    EXPECT_TRUE(same_bits(weft::product(on_space(host)), weft::product(reference)));
  }
}

TYPED_TEST(TypedStatistics, MultiDotHasTheBitsOfDot) {
  for (const auto layout : {weft::Layout::row_major, weft::Layout::column_major}) {
    for (const auto& [n, k] : {std::pair{0, 2}, {5, 0}, {100, 3}, {260, 2}, {9001, 35}}) {
      weft::DenseMatrix<TypeParam, Space> X(space(), {n, k}, layout);
      weft::copy(on_space(random_values<TypeParam>(X.size(), 4)), X.flat());
      const auto y = on_space(random_values<TypeParam>(n, 5));
      Vector<TypeParam> out(space(), k);
      weft::multi_dot(X, y, out);
      std::vector<TypeParam> expected(k);
      for (int j = 0; j < k; ++j) expected[j] = weft::dot(X.view().slice(weft::all, j), y);
      EXPECT_TRUE(same_bits(to_host(out), expected));
    }
  }
}

TEST(MultiDot, TakesLists) {
  std::vector<Vector<>> xs;
  xs.push_back(vector_of({1, 2}));
  xs.push_back(vector_of({3, 4}));
  const auto y = vector_of({1, 10});
  auto out = vector_of({0, 0});
  weft::multi_dot(xs, y, out);
  EXPECT_THAT(to_host(out), ElementsAre(21, 43));
  weft::multi_dot({xs[1], y}, y, out);
  EXPECT_THAT(to_host(out), ElementsAre(43, 101));
  EXPECT_ERROR(weft::multi_dot({y}, y, out), DimensionError, "1 vectors, but the output has 2");
  EXPECT_ERROR(weft::multi_dot({y, out}, y, out), ArgumentError, "overlaps");
}

TEST(CountOccurrences, LeavesOutWhatHasNoBin) {
  auto counts = vector_of<std::int64_t>({9, 9, 9});
  weft::count_occurrences(vector_of<int>({2, 0, -1, 2, 3, 2}), counts);
  EXPECT_THAT(to_host(counts), ElementsAre(1, 0, 3));
}

TEST(CountOccurrences, AgreesWithALoop) {
  for (const int bins : {1, 10, 5000}) {
    std::vector<std::int64_t> keys(100'000), expected(bins);
    std::mt19937 engine(6);
    for (auto& key : keys) ++expected[key = static_cast<std::int64_t>(engine() % bins)];
    Vector<std::int64_t> counts(space(), bins);
    weft::count_occurrences(on_space(keys), counts);
    EXPECT_EQ(to_host(counts), expected);
  }
}

}  // namespace
}  // namespace test
