#include <algorithm>
#include <numeric>

#include "support/order.hpp"
#include "support/support.hpp"

namespace test {
namespace {

const weft::Sum<double> sum;

TEST(Groups, EachSegmentIsSummedInTheDocumentedOrder) {
  std::vector<int> offsets{0};
  for (const int n : awkward_sizes) offsets.push_back(offsets.back() + n);
  const auto host = random_values(offsets.back(), 1);
  std::vector<double> expected;
  expected.reserve(awkward_sizes.size());
  for (std::size_t s = 0; s < awkward_sizes.size(); ++s) {
    expected.push_back(
        documented_sum<double>({host.begin() + offsets[s], host.begin() + offsets[s + 1]}));
  }
  Vector<> out(space(), std::ssize(expected));
  weft::reduce_segments(on_space(host), on_space(offsets), sum, out);
  EXPECT_TRUE(same_bits(to_host(out), expected));
  weft::reduce_segments(on_space(host),
                        weft::copy_to<std::int64_t>(space(), weft::view_of(offsets)), sum, out);
  EXPECT_TRUE(same_bits(to_host(out), expected));
}

TEST(Groups, TheLastBlockMayBeShorter) {
  const auto x = vector_of<int>({1, 5, 2, -7, -3, -9, 4});
  Vector<int> out(space(), 3);
  weft::reduce_blocks(x, 3, weft::Max<int>{}, out);
  EXPECT_THAT(to_host(out), ElementsAre(5, -3, 4));
  weft::reduce_blocks(x, std::numeric_limits<std::int64_t>::max(), weft::Min<int>{},
                      out.view().slice(1, 1));
  EXPECT_THAT(to_host(out), ElementsAre(5, -9, 4));
  EXPECT_ERROR(weft::reduce_blocks(x, 2, weft::Sum<int>{}, out), DimensionError, "make 4 blocks");
  EXPECT_ERROR(weft::reduce_blocks(x, 0, weft::Sum<int>{}, out), ArgumentError, "length is 0");
}

TEST(Groups, BadOffsetsAreNamed) {
  EXPECT_ERROR(weft::validate_offsets(vector_of<int>({0, 3, 2, 4}), 4), ArgumentError,
               "offsets[2] is 2");
  EXPECT_ERROR(weft::validate_offsets(vector_of<int>({1, 4}), 4), ArgumentError, "offsets[0] is 1");
  EXPECT_ERROR(weft::validate_offsets(Vector<int>(space()), 5), ArgumentError, "there are none");
  auto out = vector_of({0});
  EXPECT_ERROR(weft::reduce_segments(vector_of({1}), vector_of<int>({0}), sum, out), DimensionError,
               "need 2 offsets");
  EXPECT_ERROR_BY_FENCE(weft::reduce_segments(vector_of({1}), vector_of<int>({0, 2}), sum, out),
                        ArgumentError, "reduce_segments: offsets[1] is 2");
  EXPECT_ERROR(
      weft::reduce_segments(vector_of({1}), vector_of<int>({0}), sum, out.view().slice(0, 0)),
      ArgumentError, "offsets[0] is 0");
}

TEST(Groups, WildOffsetsHarmNoLaterCall) {
  const auto x = on_space(std::vector(50'000, 1.0));
  Vector<> out(space(), 3);
  EXPECT_ERROR_BY_FENCE(
      weft::reduce_segments(x, vector_of<int>({0, 2'000'000'000, 9000, 50'000}), sum, out),
      ArgumentError, "offsets[2] is 9000");
  weft::reduce_segments(x, vector_of<int>({0, 7000, 9000, 50'000}), sum, out);
  EXPECT_THAT(to_host(out), ElementsAre(7000, 2000, 41'000));
}

TEST(Groups, ReduceByKeyJoinsRuns) {
  const auto [keys, sums] = weft::reduce_by_key(vector_of<int>({7, 7, -2, 7, 7, 7}),
                                                vector_of({1, 2, 4, 8, 16, 32}), sum);
  EXPECT_THAT(to_host(keys), ElementsAre(7, -2, 7));
  EXPECT_THAT(to_host(sums), ElementsAre(3, 4, 56));
  EXPECT_TRUE(weft::reduce_by_key(vector_of<int>({}), vector_of({}), sum).keys.empty());
}

TEST(Groups, BinsAreSummedInInputOrder) {
  const auto host = random_values(50'000, 2);
  std::vector<int> bins;
  std::vector<std::vector<double>> members(40);
  std::mt19937 engine(3);
  for (const double value : host) {
    bins.push_back(static_cast<int>(engine() % (1 + engine() % 50)) - 2);
    if (bins.back() == 5) bins.back() = 6;
    if (bins.back() >= 0 && bins.back() < 40) members[bins.back()].push_back(value);
  }
  std::vector<double> expected(40);
  std::ranges::transform(members, expected.begin(), documented_sum<double>);
  auto out = on_space(std::vector(40, nan));
  weft::reduce_by_bin(on_space(bins), on_space(host), sum, out);
  EXPECT_TRUE(same_bits(to_host(out), expected));
}

TEST(Scan, OfASmallVector) {
  auto x = vector_of({3, -1, 4, 1});
  Vector<> out(space(), 4);
  weft::inclusive_scan(x, out);
  EXPECT_THAT(to_host(out), ElementsAre(3, 2, 6, 7));
  weft::exclusive_scan(x, weft::Max<double>{}, x);
  EXPECT_THAT(to_host(x), ElementsAre(-inf, 3, 3, 4));
  EXPECT_ERROR(weft::inclusive_scan(vector_of({1}), out), DimensionError, "x has 1");
  EXPECT_ERROR(weft::inclusive_scan(x.view().slice(0, 3), x.view().slice(1, 3)), ArgumentError,
               "overlaps");
}

TEST(Scan, OfIntegersIsExactInPlaceAndWithStrides) {
  for (const int n : awkward_sizes) {
    for (const int step : {1, 2}) {
      Vector<std::int64_t> storage(space(), std::int64_t{step} * n);
      const auto x = storage.view().slice(0, n, step);
      std::vector<std::int64_t> expected(n);
      std::iota(expected.begin(), expected.end(), -50);
      weft::iota(x, -50);
      std::inclusive_scan(expected.begin(), expected.end(), expected.begin());
      std::exclusive_scan(expected.begin(), expected.end(), expected.begin(), std::int64_t{0});
      weft::inclusive_scan(x, x);
      weft::exclusive_scan(x, x);
      EXPECT_EQ(to_host(x), expected) << n;
    }
  }
}

template <class T>
class TypedScan : public testing::Test {};
TYPED_TEST_SUITE(TypedScan, ValueTypes);

TYPED_TEST(TypedScan, FollowsTheDocumentedOrder) {
  for (const int n : {1, 9, 256, 257, 5000, 70001}) {
    const auto host = random_values<TypeParam>(n, 4);
    Vector<TypeParam> out(space(), n);
    weft::inclusive_scan(on_space(host), out);
    EXPECT_TRUE(same_bits(to_host(out), documented_scan(host, true))) << n;
    weft::exclusive_scan(on_space(host), out);
    EXPECT_TRUE(same_bits(to_host(out), documented_scan(host, false))) << n;
  }
}

TEST(Scan, MayWiden) {
  Vector<std::int64_t> offsets(space(), 3);
  weft::exclusive_scan(vector_of<int>({2'000'000'000, 2'000'000'000, 1}), offsets);
  EXPECT_THAT(to_host(offsets), ElementsAre(0, 2'000'000'000, 4'000'000'000));
}

TEST(Groups, BinsMayNotBeTheOutput) {
  auto bins = vector_of<int>({1, 0});
  EXPECT_ERROR(weft::reduce_by_bin(bins, vector_of<int>({5, 6}), weft::Sum<int>{}, bins),
               ArgumentError, "the output overlaps bins");
}

}  // namespace
}  // namespace test
