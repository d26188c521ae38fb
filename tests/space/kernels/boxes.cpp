#include "support/arrays.hpp"

namespace test {
namespace {

template <int Rank>
using BoxView = weft::ArrayView<double, Rank, Space>;

/// Adds each element's position among the rows, so that a second visit would show.
template <int Rank>
struct AddPosition {
  BoxView<Rank> a;

  template <class... Index>
  WEFT_HOST_DEVICE void operator()(Index... index) const {
    std::int64_t position = 0;
    int axis = 0;
    ((position = position * a.extent(axis++) + index), ...);
    a(index...) += static_cast<double>(position + 1);
  }
};

template <int Rank>
void expect_each_visited_once(const weft::Indices<Rank>& shape) {
  for (const weft::Layout layout : layouts) {
    Array<Rank> a(space(), shape, layout);
    weft::for_each(space(), a.shape(), AddPosition<Rank>{a});
    std::vector<double> expected(a.size());
    std::iota(expected.begin(), expected.end(), 1);
    EXPECT_EQ(by_rows(a), expected) << "rank " << Rank;
  }
}

TEST(ForEachInBox, VisitsEachIndexOnceAtEveryRank) {
  expect_each_visited_once<1>({1000});
  expect_each_visited_once<2>({1, 1});
  expect_each_visited_once<2>({301, 7});
  expect_each_visited_once<3>({5, 0, 3});
  expect_each_visited_once<3>({2, 67, 1});
  expect_each_visited_once<4>({3, 11, 13, 17});
  expect_each_visited_once<5>({2, 3, 1, 5, 4});
  expect_each_visited_once<6>({2, 3, 4, 3, 2, 5});
}

void mark_from_corners(BoxView<2> a, std::int64_t far) {
  weft::for_each(a.space(), {-1, far}, {1, far + 2},
                 [=] WEFT_HOST_DEVICE(std::int64_t i, std::int64_t j) { a(i + 2, j - far) += 1; });
  weft::for_each(a.space(), {1, 2},
                 [=] WEFT_HOST_DEVICE(std::int64_t i, std::int64_t j) { a(i, j + 1) += 2; });
  weft::for_each(a.space(), {2}, [=] WEFT_HOST_DEVICE(std::int64_t i) { a(i, 2) += 4; });
  weft::for_each(a.space(), {2}, {3}, [=] WEFT_HOST_DEVICE(std::int64_t i) { a(i, 2) += 8; });
}

TEST(ForEachInBox, TakesCornersInBracesThatMayBeNegativeOrLarge) {
  Array<2> a(space(), {3, 3});
  mark_from_corners(a, std::int64_t{1} << 40);
  EXPECT_THAT(by_rows(a), ElementsAre(0, 2, 6, 1, 1, 4, 1, 1, 8));
}

TEST(ForEachInBox, RefusesBoxesThatItCannotCount) {
  constexpr std::int64_t big = std::int64_t{1} << 62;
  Array<2> a(space(), {1, 1});
  const AddPosition<2> body{a};
  EXPECT_ERROR(weft::for_each(space(), {0, 3}, {1, 2}, body), DimensionError,
               "for_each: axis 1 runs from 3 to 2");
  EXPECT_ERROR(weft::for_each(space(), {big, 2}, body), LimitError, "more indices than 64 bits");
  EXPECT_ERROR(weft::for_each(space(), {-big, 0}, {big, 1}, body), LimitError, "axis 0 runs from");
}

}  // namespace
}  // namespace test
