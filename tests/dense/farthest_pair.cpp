#include <span>
#include <utility>

#include "support/points.hpp"

namespace test {
namespace {

using Byte = std::uint8_t;
using weft::Slice;

template <class T>
Pair<T> farthest(const Points<T>& points, weft::Layout layout = weft::Layout::row_major) {
  return weft::farthest_pair(weft::copy_to(space(), points, layout));
}

template <class T>
Points<T> constant_points(std::int64_t n, std::int64_t d, T value) {
  Points<T> points(weft::Serial{}, {n, d});
  weft::fill(points, value);
  return points;
}

template <class T>
void set_row(Points<T>& points, std::int64_t row, std::type_identity_t<T> value) {
  weft::fill(points.view().slice(Slice{row, 1}, weft::all), value);
}

template <class T>
class FarthestPair : public testing::Test {};
TYPED_TEST_SUITE(FarthestPair, PointTypes);

TYPED_TEST(FarthestPair, FindsTheHypotenuse) {
  const std::vector<TypeParam> corners = {1, 1, 4, 1, 2, 2, 1, 5};
  const auto memory = on_space(corners);
  const weft::DenseMatrixView<const TypeParam, Space> points(space(), memory.data(), {4, 2});
  EXPECT_EQ(weft::farthest_pair(points), (Pair<TypeParam>{25, 1, 3}));
}

TYPED_TEST(FarthestPair, MatchesBruteForceInEitherLayout) {
  const std::pair<int, int> shapes[] = {{2, 1},    {3, 7},     {65, 16},  {129, 33},
                                        {257, 48}, {131, 197}, {70, 784}, {1900, 3},
                                        {900, 16}, {33, 1027}, {9, 4112}};
  for (const auto& [n, d] : shapes) {
    const auto points = random_points<TypeParam>(n, d, n);
    const auto expected = farthest_by_brute_force(points);
    EXPECT_EQ(farthest(points), expected) << n << " x " << d;
    EXPECT_EQ(farthest(points, weft::Layout::column_major), expected) << n << " x " << d;
  }
}

TYPED_TEST(FarthestPair, ReadsOnlyTheElementsOfAView) {
  const auto whole = weft::copy_to(space(), random_points<TypeParam>(90, 304, 1));
  const Slice every_row{0, 90};
  const std::pair<Slice, Slice> parts[] = {
      {every_row, {0, 5}},   {every_row, {16, 275}},   {every_row, {1, 303}},
      {every_row, {2, 196}}, {{1, 44, 2}, {3, 256}},   {every_row, {0, 152, 2}},
      {{88, 2}, {303, 1}},   {{5, 20, 3}, {7, 90, 3}},
  };
  for (const auto& [rows, cols] : parts) {
    const auto view = whole.view().slice(rows, cols);
    const auto packed = weft::copy_to(weft::Serial{}, view, weft::Layout::row_major);
    EXPECT_EQ(weft::farthest_pair(view), farthest_by_brute_force(packed))
        << cols.count << " columns from " << cols.first;
  }
}

TYPED_TEST(FarthestPair, ReachesEveryPartOfTheTable) {
  constexpr std::int64_t n = 2051;
  // On both sides of the edges of tiles, and of the bands that a GPU walks.
  const std::pair<std::int64_t, std::int64_t> places[] = {
      {0, n - 1}, {77, 511}, {127, 128}, {767, 1792}, {768, 896}, {1791, 1793}, {n - 2, n - 1}};
  for (const int d : {3, 16}) {
    for (const auto& [i, j] : places) {
      auto points = constant_points<TypeParam>(n, d, 100);
      set_row(points, i, 101);
      set_row(points, j, 98);
      Pair<TypeParam> expected{9, i, j};
      expected.squared_distance *= d;
      EXPECT_EQ(farthest(points), expected);
    }
  }
}

TYPED_TEST(FarthestPair, TheLowestPairWinsATie) {
  for (const int d : {1, 16}) {
    auto points = constant_points<TypeParam>(2000, d, 5);
    for (const int row : {301, 302, 309, 1400, 1999}) points(row, 0) = 9;
    for (const int row : {1030, 1031, 1038, 1100, 1998}) points(row, 0) = 2;
    EXPECT_EQ(farthest(points), (Pair<TypeParam>{49, 301, 1030}));
  }
}

TYPED_TEST(FarthestPair, TheFirstRowSettlesATieBeforeTheSecond) {
  auto points = constant_points<TypeParam>(1000, 2, 5);
  points(3, 0) = points(4, 1) = 0;
  points(999, 0) = points(5, 1) = 10;
  EXPECT_EQ(farthest(points), (Pair<TypeParam>{100, 3, 999}));
}

TYPED_TEST(FarthestPair, PointsThatCoincideGiveTheFirstTwo) {
  for (const int d : {0, 5, 32}) {
    EXPECT_EQ(farthest(constant_points<TypeParam>(300, d, 200)), (Pair<TypeParam>{0, 0, 1}));
  }
}

TYPED_TEST(FarthestPair, RefusesFewerThanTwoRows) {
  EXPECT_ERROR(farthest(constant_points<TypeParam>(1, 4, 0)), DimensionError,
               "farthest_pair: the matrix is 1 x 4, but a pair takes 2 rows");
  EXPECT_ERROR(farthest(constant_points<TypeParam>(0, 0, 0)), DimensionError, "is 0 x 0");
}

TEST(FarthestBytes, RowNumbersPassSixteenBits) {
#ifdef __SANITIZE_ADDRESS__
  if (weft::HostSpace<Space>) GTEST_SKIP() << "two billion pairs take minutes under ASan";
#endif
  auto points = random_points<Byte>(65'700, 2, 2);
  for (Byte& x : std::span(points.data(), points.size())) x = 1 + x % 254;
  set_row(points, 65'540, 255);
  set_row(points, 65'699, 0);
  EXPECT_EQ(farthest(points), (Pair<Byte>{std::int64_t{2} * 255 * 255, 65'540, 65'699}));
}

TEST(FarthestBytes, SumsPassThirtyTwoBits) {
  for (const std::int64_t d : {32'767, 32'768, 32'769, 33'040, 66'064, 140'001}) {
    auto points = constant_points<Byte>(4, d, 255);
    points(0, d - 1) = 254;
    set_row(points, 2, 0);
    EXPECT_EQ(farthest(points), (Pair<Byte>{d * 255 * 255, 1, 2})) << d;

    // Here the dot products are huge, and the distance is what is left of them.
    set_row(points, 2, 255);
    points(3, 0) = 253;
    EXPECT_EQ(farthest(points), (Pair<Byte>{5, 0, 3})) << d;
  }
}

TEST(FarthestBytes, LongRowsInSeveralTilesAreExact) {
  for (const std::int64_t d : {40'000, 40'003}) {
    auto points = constant_points<Byte>(140, d, 250);
    const auto few = random_points<Byte>(4, d, 3);
    weft::copy(few, points.view().slice(Slice{30, 4, 35}, weft::all));
    weft::fill(points.view().slice(Slice{0, 30}, weft::all), 128);
    // Rows 0, 30, 31, 65, 100 and 135 are the first of each kind.
    const std::int64_t kinds[] = {0, 30, 31, 65, 100, 135};
    Points<Byte> distinct(weft::Serial{}, {6, d});
    for (int k = 0; k < 6; ++k) {
      std::copy_n(&points(kinds[k], 0), d, &distinct(k, 0));
    }
    const auto [distance, i, j] = farthest_by_brute_force(distinct);
    EXPECT_EQ(farthest(points), (Pair<Byte>{distance, kinds[i], kinds[j]}));
  }
}

TEST(FarthestReals, CloseLargeValuesDoNotCancel) {
  auto points = constant_points<float>(200, 9, 1e7F);
  points(150, 8) += 1;
  points(20, 8) -= 2;
  EXPECT_EQ(farthest(points), (Pair<float>{9, 20, 150}));
}

TEST(FarthestReals, TheLowestPairWithANanWins) {
  auto points = random_points<double>(900, 3, 4);
  points(1, 0) = inf;
  points(700, 1) = points(850, 2) = nan;
  const auto [distance, i, j] = farthest(points);
  EXPECT_THAT(distance, IsNan());
  EXPECT_EQ(std::pair(i, j), std::pair(std::int64_t{0}, std::int64_t{700}));
}

TEST(FarthestReals, InfinityIsFarFromAllButItself) {
  auto points = random_points<double>(300, 3, 5);
  points(200, 1) = inf;
  EXPECT_EQ(farthest(points), (Pair<double>{inf, 0, 200}));
  points(299, 1) = inf;
  const auto [distance, i, j] = farthest(points);
  EXPECT_THAT(distance, IsNan());
  EXPECT_EQ(std::pair(i, j), std::pair(std::int64_t{200}, std::int64_t{299}));
}

}  // namespace
}  // namespace test
