// Sorting, gathering, converting, and the element-wise operations of one input.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "support/support.hpp"

namespace test {
namespace {

template <class K>
class Sort : public testing::Test {};
using KeyTypes =
    testing::Types<float, double, std::int32_t, std::int64_t, std::uint32_t, std::uint64_t>;
TYPED_TEST_SUITE(Sort, KeyTypes);

TYPED_TEST(Sort, AgreesWithStableSort) {
  for (const int n : {0, 1, 2, 1000, 60'000}) {
    std::vector<TypeParam> host;
    for (const double value : random_values(n, 1)) {
      host.push_back(static_cast<TypeParam>(std::llround(value) * 5'000'000));
    }
    std::vector<int> order(n);
    std::iota(order.begin(), order.end(), 0);
    auto alone = on_space(host), keys = on_space(host);
    auto values = on_space(order);
    weft::sort(alone);
    weft::sort_by_key(keys, values);
    std::ranges::stable_sort(order, {}, [&](int i) { return host[i]; });
    std::ranges::sort(host);
    EXPECT_EQ(to_host(alone), host);
    EXPECT_EQ(to_host(keys), host);
    EXPECT_EQ(to_host(values), order);
  }
}

TEST(SortByKey, ZerosAreEqualAndNansComeLast) {
  using Tag = std::array<char, 3>;
  auto keys = vector_of({-nan, 0, 0.0, 0, inf, 0, -0.0, 0, -inf, 0, nan});
  auto tags = vector_of<Tag>({{"a"}, {"b"}, {"c"}, {"d"}, {"e"}, {"f"}});
  const auto strided = keys.view().slice(0, 6, 2);
  weft::sort_by_key(strided, tags);
  EXPECT_TRUE(same_bits(to_host(strided), {-inf, 0.0, -0.0, inf, -nan, nan}));
  EXPECT_THAT(to_host(tags),
              ElementsAre(Tag{"e"}, Tag{"b"}, Tag{"d"}, Tag{"c"}, Tag{"a"}, Tag{"f"}));
  EXPECT_ERROR(weft::sort_by_key(keys, tags), DimensionError, "keys has 11");
  EXPECT_ERROR(weft::sort_by_key(keys, keys), ArgumentError, "overlaps");
}

TEST(Gather, AndScatterFollowTheirIndices) {
  const auto x = vector_of({10, 20, 30});
  auto out = vector_of({-1, -1, -1, -1, -1, -1, -1});
  weft::gather(x, vector_of<int>({2, 2, 0, 1}), out.view().slice(0, 4, 2));
  EXPECT_THAT(to_host(out), ElementsAre(30, -1, 30, -1, 10, -1, 20));
  weft::scatter(x, vector_of<std::int64_t>({5, 0, 1}), out);
  EXPECT_THAT(to_host(out), ElementsAre(20, 30, 30, -1, 10, 10, 20));
  EXPECT_ERROR(weft::scatter(x, vector_of<int>({0}), out), DimensionError, "indices has 1");
  EXPECT_ERROR(weft::gather(out, Vector<int>(space(), 7), out), ArgumentError, "overlaps");
}

TEST(Gather, AnIndexOutOfRangeIsReportedOnceAndTouchesNothing) {
  const auto indices = vector_of<int>({-1, 2});
  const auto x = vector_of({1, 2, 3});
  auto out = vector_of({5, 6});
  EXPECT_ERROR_BY_FENCE(weft::scatter(x.view().slice(0, 2), indices, out), ArgumentError,
                        "scatter: indices[");
  EXPECT_THAT(to_host(out), ElementsAre(5, 6));
  EXPECT_ERROR_BY_FENCE(weft::gather(x, indices, out), ArgumentError,
                        "gather: indices[0] is -1, but there are 3");
  EXPECT_ERROR((weft::gather(x, vector_of<std::int64_t>({0, 1LL << 32}), out), weft::sum(out)),
               ArgumentError, "gather: indices[1] is 4294967296");
  EXPECT_EQ(weft::sum(x), 6);
  EXPECT_ERROR(weft::validate_indices(indices.view().slice(1, 1), 2), ArgumentError,
               "is 2, but there are 2");
}

TEST(Convert, ToIntegersCutsAndSaturates) {
  const auto x = vector_of({2.9, -2.9, 1e30, -inf, nan, 2147483647.5});
  const int most = std::numeric_limits<int>::max();
  EXPECT_THAT(to_host(weft::copy_to<int>(space(), x)),
              ElementsAre(2, -2, most, -most - 1, 0, most));
  EXPECT_THAT(to_host(weft::copy_to<std::uint8_t>(space(), vector_of<int>({-5, 7, 300}))),
              ElementsAre(0, 7, 255));
  EXPECT_THAT(to_host(weft::copy_to<std::int64_t>(space(), vector_of<float>({0x1p63F}))),
              ElementsAre(std::numeric_limits<std::int64_t>::max()));
}

TEST(Convert, CrossesSpacesAndStrides) {
  const std::vector<double> host{0.1, 9, 1e300};
  const auto narrow = weft::copy_to<float>(space(), weft::view_of(host).slice(0, 2, 2));
  EXPECT_THAT(to_host(narrow), ElementsAre(0.1F, inf));
  EXPECT_THAT(to_host(weft::copy_to<Z>(weft::Serial{}, narrow)), ElementsAre(Z(0.1F), Z(inf)));
  EXPECT_THAT(to_host(weft::copy_to<weft::Complex<float>>(space(), vector_of<Z>({{0.1, 2}}))),
              ElementsAre(weft::Complex<float>(0.1F, 2)));
}

TEST(Unary, OfComplexNumbers) {
  auto z = vector_of<Z>({{3, 4}, {0, -2}});
  Vector<> moduli(space(), 2);
  weft::abs(z, moduli);
  EXPECT_THAT(to_host(moduli), ElementsAre(5, 2));
  weft::conjugate(z, z);
  EXPECT_THAT(to_host(z), ElementsAre(Z(3, -4), Z(0, 2)));
  weft::divide(z, vector_of<Z>({{0, 1}, {4, 0}}), z);
  EXPECT_THAT(to_host(z), ElementsAre(Z(-4, -3), Z(0, 0.5)));
  weft::reciprocal(z, z);
  EXPECT_THAT(to_host(z), ElementsAre(Z(-0.16, 0.12), Z(0, -2)));
}

TEST(Unary, OfRealNumbers) {
  Vector<> x(space(), 4);
  weft::iota(x, -4, 2);
  weft::abs(x, x);
  weft::reciprocal(x, x);
  EXPECT_THAT(to_host(x), ElementsAre(0.25, 0.5, inf, 0.5));
  EXPECT_ERROR(weft::abs(vector_of({1}), x), DimensionError, "abs: x has 1 elements, but y has 4");
}

}  // namespace
}  // namespace test
