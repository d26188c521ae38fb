#include "support/arrays.hpp"

#include <array>
#include <complex>
#include <set>

namespace test {
namespace {

using weft::all;
using weft::Indices;
using weft::Layout;
using weft::Slice;

template <int Rank, class T = double>
using View = weft::ArrayView<T, Rank, Space>;

template <class A>
concept HasArrayView = requires(A&& a) { std::forward<A>(a).view(); };

static_assert(!std::is_copy_constructible_v<Array<3>>);
static_assert(std::is_nothrow_move_constructible_v<Array<3>>);
static_assert(std::is_trivially_copyable_v<View<3>>);
static_assert(HasArrayView<Array<3>&> && !HasArrayView<Array<3>>);
static_assert(std::is_convertible_v<View<2>, View<2, const double>>);
static_assert(!std::is_convertible_v<const Array<2>&, View<2>>);
static_assert(!std::is_convertible_v<Array<2>, View<2, const double>>);

TEST(Array, StartsZeroedWithTheStridesOfItsLayout) {
  const Array<3> a(space(), {2, 3, 4}), b(space(), {2, 3, 4}, Layout::column_major);
  EXPECT_THAT(a.strides().at, ElementsAre(12, 4, 1));
  EXPECT_THAT(b.strides().at, ElementsAre(1, 2, 6));
  EXPECT_EQ(by_rows(b), std::vector<double>(24));
  EXPECT_EQ(Array<2>(space(), {2, 3}, weft::uninitialized).strides(), (Indices<2>{3, 1}));
}

TEST(Array, MovingLeavesTheSourceEmpty) {
  auto a = counting<2>({2, 2}, Layout::column_major);
  Array<2> b;
  b = std::move(a);
  EXPECT_THAT(by_rows(b), ElementsAre(0, 2, 1, 3));
  EXPECT_EQ(a.view().size(), 0);  // NOLINT(bugprone-use-after-move)
}

TEST(Array, EmptyOnesAreValidEverywhere) {
  Array<3> a(space(), {2, 0, 4});
  weft::fill(a, 1);
  weft::scale(2, a);
  weft::set_zero(a.view().slice(1, all, Slice{1, 2}));
  EXPECT_EQ(weft::sum(a.view().transposed().flat()), 0);
  EXPECT_EQ(weft::copy_to(weft::Serial{}, a).shape(), (Indices<3>{2, 0, 4}));
  EXPECT_EQ(View<2>(space(), static_cast<double*>(nullptr), {0, 5}).size(), 0);
}

TEST(Array, RefusesShapesThatItCannotHave) {
  constexpr std::int64_t big = std::int64_t{1} << 31;
  EXPECT_ERROR(Array<2>(space(), {3, -1}), DimensionError, "the shape 3 x -1 has a negative");
  EXPECT_ERROR(Array<3>(space(), {big, big, big}), LimitError, "more indices than 64 bits");
  EXPECT_ERROR(Array<2>(space(), {big, big}), LimitError, "Array: 4611686018427387904 elements");
}

TEST(ArrayView, RefusesMemoryThatItCannotIndex) {
  Vector<> x(space(), 8);
  EXPECT_ERROR(View<2>(space(), static_cast<double*>(nullptr), {2, 2}), ArgumentError, "null");
  EXPECT_ERROR(View<2>(space(), x.data(), {2, 2}, {0, 1}), ArgumentError, "stride is 0");
  EXPECT_ERROR(View<2>(space(), x.data(), {2, 2}, {std::int64_t{1} << 62, 1}), LimitError, "apart");
  EXPECT_ERROR(View<2>(space(), x.data(), {2, 3}, {2, 1}), ArgumentError,
               "axis 0 has the stride 2, but the axes inside it span 3");
  constexpr std::int64_t far = std::int64_t{1} << 61;
  const auto* bytes = reinterpret_cast<const char*>(x.data());
  EXPECT_ERROR((View<4, const char>(space(), bytes, {2, 2, 2, 2}, {far, far, far, far})),
               LimitError, "the strides span more than any memory holds");
}

TEST(ArrayView, ReadOnlyElementsMayCoincide) {
  const auto x = vector_of({1, 2, 3, 4});
  const View<2, const double> windows(space(), x.data(), {2, 3}, {1, 1});
  EXPECT_THAT(by_rows(windows), ElementsAre(1, 2, 3, 2, 3, 4));
}

TEST(ArrayView, ViewsStdComplexInPlace) {
  std::vector<std::complex<double>> host{{1, 2}, 0, {3, 4}, 0};
  const weft::DenseMatrixView<Z, weft::Serial> A({}, host.data(), {2, 2}, Layout::column_major);
  EXPECT_THAT(by_rows(weft::copy_to(space(), A)), ElementsAre(Z(1, 2), Z(3, 4), Z(0), Z(0)));
}

TEST(ArrayView, SlicesDropAxesAndCompose) {
  const auto a = counting<3>({3, 4, 5});  // holds 20 i + 5 j + k
  const auto plane = a.view().slice(Slice{0, 2, 2}, 1, Slice{1, 3});
  EXPECT_THAT(by_rows(plane), ElementsAre(6, 7, 8, 46, 47, 48));
  EXPECT_THAT(by_rows(plane.transposed()), ElementsAre(6, 46, 7, 47, 8, 48));
  EXPECT_THAT(to_host(plane.slice(all, 2)), ElementsAre(8, 48));
  EXPECT_EQ(a.view().slice(Slice{3, 0}, all, all).size(), 0);
  EXPECT_ERROR(a.view().slice(3, all, all), DimensionError, "from 3");
  EXPECT_ERROR(a.view().slice(0, Slice{1, 2, 3}, all), DimensionError, "don't fit in 4");
  EXPECT_ERROR(a.view().slice(0, 0, Slice{0, 2, 0}), ArgumentError, "the step is 0");
}

TEST(ArrayView, IsFlatOnlyWhereItsElementsAreEvenlySpaced) {
  const auto a = counting<3>({2, 2, 3});
  EXPECT_THAT(to_host(a.view().slice(all, all, 1).transposed().flat()), ElementsAre(1, 4, 7, 10));
  EXPECT_ERROR(a.view().slice(all, 1, all).flat(), ArgumentError, "aren't evenly spaced");
}

TEST(ZerosLike, TakesTheShapeAndLayoutAndPerhapsAnotherTypeOrSpace) {
  const auto a = counting<2>({2, 3}, Layout::column_major);
  const Array<2> same = weft::zeros_like(a);
  EXPECT_EQ(same.strides(), a.strides());
  EXPECT_EQ(by_rows(same), std::vector<double>(6));
  const weft::Array<int, 2, weft::Serial> other =
      weft::zeros_like<int>(weft::Serial{}, a.view().transposed());
  EXPECT_EQ(other.shape(), (Indices<2>{3, 2}));
  EXPECT_EQ(other.layout(), Layout::row_major);
  EXPECT_EQ(other(2, 1), 0);
  EXPECT_THAT(to_host(weft::zeros_like<float>(a.view().slice(0, all))), ElementsAre(0, 0, 0));
}

/// A random strided box in a buffer, and the place of each of its elements, the last index fastest.
template <int Rank>
struct Box {
  Box(const Indices<Rank>& extents, std::mt19937& engine)
      : shape(extents), first(static_cast<int>(engine() % 3)) {
    std::array<int, Rank> nesting{};
    std::iota(nesting.begin(), nesting.end(), 0);
    std::shuffle(nesting.begin(), nesting.end(), engine);
    for (const int axis : nesting) {
      strides[axis] = span + (engine() % 3 == 0 ? 1 : 0);
      span = strides[axis] * shape[axis];
    }
    places = {first};
    for (int axis = 0; axis < Rank; ++axis) {
      std::vector<std::int64_t> finer;
      for (const std::int64_t place : places) {
        for (int i = 0; i < shape[axis]; ++i) finer.push_back(place + i * strides[axis]);
      }
      places = std::move(finer);
    }
  }

  template <weft::VectorLike X>
  [[nodiscard]] auto in(X&& buffer) const {
    using V = decltype(buffer.view());
    return weft::ArrayView<typename V::element_type, Rank, typename V::space_type>(
        buffer.space(), buffer.data() + first, shape, strides);
  }
  [[nodiscard]] std::int64_t room() const { return first + span; }

  Indices<Rank> shape;
  Indices<Rank> strides{};
  std::int64_t first;
  std::int64_t span = 1;
  std::vector<std::int64_t> places;
};

template <class RankConstant>
class AnyRank : public testing::Test {
 protected:
  static constexpr int rank = RankConstant::value;

  Indices<rank> random_shape() {
    Indices<rank> shape{};
    for (std::int64_t& extent : shape.at) extent = 1 + engine() % (rank <= 2 ? 9 : 3);
    return shape;
  }

  std::mt19937 engine{rank};
};
template <int... Rank>
using RankList = testing::Types<std::integral_constant<int, Rank>...>;
using Ranks = RankList<1, 2, 3, 4, 5, 6>;
TYPED_TEST_SUITE(AnyRank, Ranks);

TYPED_TEST(AnyRank, CopyFollowsBothSidesStridesBetweenAnySpaces) {
  for (int round = 0; round < 30; ++round) {
    const auto shape = this->random_shape();
    const Box from(shape, this->engine), to(shape, this->engine);
    const auto source = random_values<float>(from.room(), 1);
    const auto before = random_values<float>(to.room(), 2);
    auto expected = before;
    for (std::size_t i = 0; i < to.places.size(); ++i) {
      expected[to.places[i]] = source[from.places[i]];
    }

    const auto there = on_space(source);
    auto sent = on_space(before), within = on_space(before);
    auto fetched = before;
    weft::copy(from.in(weft::view_of(source)), to.in(sent));
    weft::copy(from.in(there), to.in(within));
    weft::copy(from.in(there), to.in(weft::view_of(fetched)));
    ASSERT_EQ(to_host(sent), expected) << round;
    ASSERT_EQ(to_host(within), expected) << round;
    ASSERT_EQ(fetched, expected) << round;
  }
}

TYPED_TEST(AnyRank, FillScaleAndSetZeroWriteExactlyTheirElements) {
  for (int round = 0; round < 30; ++round) {
    const Box box(this->random_shape(), this->engine);
    auto expected = random_values<Z>(box.room(), 1);
    auto x = on_space(expected);
    weft::scale(weft::Scalar<double, Space>(space(), -2), box.in(x));
    for (const std::int64_t place : box.places) expected[place] *= -2.0;
    ASSERT_EQ(to_host(x), expected) << round;
    weft::fill(box.in(x), {1, 2});
    for (const std::int64_t place : box.places) expected[place] = {1, 2};
    ASSERT_EQ(to_host(x), expected) << round;
    weft::set_zero(box.in(x));
    for (const std::int64_t place : box.places) expected[place] = 0;
    ASSERT_EQ(to_host(x), expected) << round;
  }
}

TYPED_TEST(AnyRank, CopyRefusesJustTheBoxesThatShareAnElement) {
  for (int round = 0; round < 100; ++round) {
    const auto shape = this->random_shape();
    const Box from(shape, this->engine), to(shape, this->engine);
    const std::int64_t shift = this->engine() % (from.room() + 1);
    Vector<> x(space(), from.room() + to.room());
    const std::set<std::int64_t> read(from.places.begin(), from.places.end());
    bool shared = false, same = true;
    for (std::size_t i = 0; i < to.places.size(); ++i) {
      shared = shared || read.contains(shift + to.places[i]);
      same = same && shift + to.places[i] == from.places[i];
    }
    const auto target = to.in(x.view().slice(shift, to.room()));
    ASSERT_THAT(message_of<weft::ArgumentError>([&] { weft::copy(from.in(x), target); }),
                HasSubstr(shared && !same ? "overlaps the source" : "nothing was thrown"));
  }
}

TEST(ArrayCopy, ChangesTheLayoutOfALargeArray) {
  const auto a = counting<2>({301, 203});
  const auto b = weft::copy_to(space(), a, Layout::column_major);
  std::vector<double> expected(a.size());
  for (int i = 0; i < a.size(); ++i) expected[i] = i % 301 * 203 + i / 301;  // NOLINT(*-division)
  EXPECT_EQ(to_host(b.flat()), expected);
  EXPECT_EQ(weft::copy_to(weft::Serial{}, b).layout(), Layout::column_major);
}

TEST(ArrayCopy, RefusesOtherShapesAndATransposeInPlace) {
  auto a = counting<2>({2, 2});
  EXPECT_ERROR(weft::copy(counting<2>({1, 4}), a), DimensionError,
               "copy: the source is 1 x 4, but the destination is 2 x 2");
  EXPECT_ERROR(weft::copy(counting<3>({2, 2, 1}), a), DimensionError, "is 2 x 2 x 1, but");
  EXPECT_ERROR(weft::copy(a.view().transposed(), a), ArgumentError, "overlaps the source");
  weft::copy(a, a);
  EXPECT_THAT(by_rows(a), ElementsAre(0, 1, 2, 3));
}

template <class T>
class ArrayOfAnyElement : public testing::Test {};
template <std::size_t N>
using Cell = std::array<unsigned char, N>;
using CellTypes = testing::Types<Cell<1>, Cell<3>, Cell<16>, Cell<144>, Cell<40001>>;
TYPED_TEST_SUITE(ArrayOfAnyElement, CellTypes);

TYPED_TEST(ArrayOfAnyElement, FillAndSetZeroWriteExactlyASlice) {
  TypeParam value;
  for (std::size_t i = 0; i < value.size(); ++i) value[i] = static_cast<unsigned char>(1 + i % 251);
  for (const Layout layout : layouts) {
    Array<3, TypeParam> a(space(), {3, 2, 4}, layout);
    weft::fill(a, value);
    weft::set_zero(a.view().slice(Slice{1, 2}, all, all));
    weft::fill(a.view().slice(Slice{2, 1}, all, Slice{1, 2, 2}), value);
    std::vector<TypeParam> expected(24);
    for (const int i : {0, 1, 2, 3, 4, 5, 6, 7, 17, 19, 21, 23}) expected[i] = value;
    EXPECT_TRUE(by_rows(a) == expected);
  }
}

}  // namespace
}  // namespace test
