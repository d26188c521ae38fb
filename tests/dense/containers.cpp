#include <array>
#include <complex>
#include <numeric>

#include "support/support.hpp"

namespace test {
namespace {

template <class X>
concept HasView = requires(X&& x) { std::forward<X>(x).view(); };
template <class X>
concept HasViewOf = requires(X&& x) { weft::view_of(std::forward<X>(x)); };

static_assert(!std::is_copy_constructible_v<Vector<>> && !std::is_copy_assignable_v<Vector<>>);
static_assert(std::is_nothrow_move_constructible_v<Vector<>>);
static_assert(std::is_trivially_copyable_v<weft::VectorView<double, Space>>);
static_assert(HasView<Vector<>&> && !HasView<Vector<>>);
static_assert(HasView<weft::Scalar<double, Space>&> && !HasView<weft::Scalar<double, Space>>);
static_assert(HasViewOf<std::vector<int>&> && !HasViewOf<std::vector<int>>);
static_assert(std::is_convertible_v<Vector<>&, weft::VectorView<const double, Space>>);
static_assert(!std::is_convertible_v<Vector<>, weft::VectorView<const double, Space>>);
static_assert(!std::is_convertible_v<const Vector<>&, weft::VectorView<double, Space>>);

TEST(Vector, StartsZeroedEvenInReusedMemory) {
  for (int round = 0; round < 2; ++round) {
    Vector<> x(space(), 1001);
    EXPECT_THAT(to_host(x), Each(0));
    weft::fill(x, 7);
  }
}

TEST(Vector, MovingLeavesTheSourceEmpty) {
  auto x = vector_of({1, 2});
  auto y = vector_of({3});
  y = std::move(x);
  EXPECT_THAT(to_host(y), ElementsAre(1, 2));
  EXPECT_EQ(x.size(), 0);  // NOLINT(bugprone-use-after-move)
}

TEST(Vector, RefusesSizesThatItCannotHave) {
  EXPECT_ERROR(Vector<>(space(), -1), DimensionError, "the size is -1");
  EXPECT_ERROR(Vector<>(space(), std::int64_t{1} << 61), LimitError,
               "2305843009213693952 elements");
  EXPECT_ERROR(Vector<>(space(), std::int64_t{1} << 55), OutOfMemoryError,
               "288230376151711744 bytes");
  EXPECT_EQ(weft::sum(vector_of({1, 2})), 3);
}

TEST(VectorView, RefusesPointersThatItCannotIndex) {
  using View = weft::VectorView<double, Space>;
  Vector<> x(space(), 4);
  auto* misaligned = reinterpret_cast<double*>(reinterpret_cast<char*>(x.data()) + 4);
  EXPECT_ERROR(View(space(), nullptr, 3), ArgumentError, "data is null");
  EXPECT_ERROR(View(space(), misaligned, 1), ArgumentError, "aligned");
  EXPECT_ERROR(View(space(), x.data(), 2, 0), ArgumentError, "stride is 0");
  EXPECT_ERROR(View(space(), x.data(), -2), DimensionError, "-2");
  EXPECT_ERROR(View(space(), x.data(), 4, std::int64_t{1} << 62), LimitError, "apart");
  EXPECT_TRUE(View(space(), nullptr, 0).empty());
}

TEST(VectorView, SlicesCompose) {
  auto x = vector_of({0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
  EXPECT_THAT(to_host(x.view().slice(1, 5, 2).slice(1, 2, 3)), ElementsAre(3, 9));
  EXPECT_TRUE(x.view().slice(10, 0).empty());
  EXPECT_ERROR(x.view().slice(1, 4, 3), DimensionError, "don't fit in 10");
  EXPECT_ERROR(x.view().slice(-1, 1), DimensionError, "from -1");
}

TEST(VectorView, ViewsStdComplexInPlace) {
  std::vector<std::complex<double>> host{{1, 2}, {3, 4}};
  auto x = weft::copy_to(space(), weft::view_of(host));
  weft::scale(std::complex<double>(0, 1), x);
  weft::copy(x, weft::view_of(host));
  EXPECT_THAT(host, ElementsAre(std::complex<double>(-2, 1), std::complex<double>(-4, 3)));
}

TEST(Scalar, HoldsWhatItWasGiven) {
  weft::Scalar<double, Space> s(space());
  EXPECT_EQ(s.get(), 0);
  s.set(2.5);
  EXPECT_EQ(weft::copy_to(weft::Serial{}, s).get(), 2.5);
  EXPECT_EQ((weft::Scalar<Z, Space>(space(), {1, -2}).get()), Z(1, -2));
}

TEST(Copy, FollowsTheStridesOfBothSidesInEveryDirection) {
  std::vector<double> host{1, 99, 2, 99, 3};
  auto x = vector_of({-7, -7, -7, -7, -7, -7, -7});
  weft::copy(weft::view_of(host).slice(0, 3, 2), x.view().slice(0, 3, 3));
  EXPECT_THAT(to_host(x), ElementsAre(1, -7, -7, 2, -7, -7, 3));
  weft::copy(x.view().slice(0, 2, 3), x.view().slice(1, 2, 3));
  EXPECT_THAT(to_host(x), ElementsAre(1, 1, -7, 2, 2, -7, 3));
  weft::copy(x.view().slice(2, 2, 4), weft::view_of(host).slice(1, 2, 2));
  EXPECT_THAT(host, ElementsAre(1, -7, 2, 3, 3));
}

TEST(Copy, RefusesOtherSizesAndPartialOverlap) {
  auto x = vector_of({1, 2, 3});
  EXPECT_ERROR(weft::copy(vector_of({1, 2}), x), DimensionError, "has 2 elements, but");
  EXPECT_ERROR(weft::copy(x.view().slice(0, 2), x.view().slice(1, 2)), ArgumentError, "overlaps");
  weft::copy(x, x);
  EXPECT_THAT(to_host(x), ElementsAre(1, 2, 3));
}

template <class T>
class AnyElement : public testing::Test {};
template <std::size_t N>
using Bytes = std::array<unsigned char, N>;
using ElementTypes = testing::Types<Bytes<1>, Bytes<2>, Bytes<3>, Bytes<8>, Bytes<12>, Bytes<16>,
                                    Bytes<144>, Bytes<40000>>;
TYPED_TEST_SUITE(AnyElement, ElementTypes);

TYPED_TEST(AnyElement, FillAndSetZeroWriteExactlyTheirElements) {
  TypeParam value;
  for (std::size_t i = 0; i < value.size(); ++i) value[i] = static_cast<unsigned char>(1 + i % 251);
  for (const int first : {0, 1}) {
    for (const int step : {1, 3}) {
      Vector<TypeParam> x(space(), 50);
      std::vector<TypeParam> expected(50);
      weft::fill(x.view().slice(first, 16, step), value);
      for (int i = 0; i < 16; ++i) expected[first + i * step] = value;
      EXPECT_TRUE(to_host(x) == expected);

      weft::set_zero(x.view().slice(first, 5, step));
      for (int i = 0; i < 5; ++i) expected[first + i * step] = {};
      EXPECT_TRUE(to_host(x) == expected);
    }
  }
}

}  // namespace
}  // namespace test
