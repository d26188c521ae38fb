#include <weft/batched/tall.hpp>

#include "support/dense.hpp"

namespace test {
namespace {

template <class T>
class Tall : public testing::Test {
 protected:
  /// The rows, and the columns of two blocks.
  static constexpr weft::Indices<3> shapes[4] = {
      {1, 1, 1}, {37, 5, 3}, {130, 64, 33}, {4200, 6, 7}};
};
TYPED_TEST_SUITE(Tall, ValueTypes);

TYPED_TEST(Tall, ProductsHaveSmallErrorsAndTheSameBitsInAnyLayout) {
  using T = TypeParam;
  for (const auto& shape : this->shapes) {
    const auto [n, p, q] = shape.at;
    SCOPED_TRACE(n);
    const auto host_X = weft::copy_to(weft::Serial{}, random_array<T, 2>({n, p}, 1));
    const auto host_Y = weft::copy_to(weft::Serial{}, random_array<T, 2>({n, q}, 2));
    weft::DenseMatrix<T, weft::Serial> host_C({}, {p, q});
    auto host_Z = weft::copy_to(weft::Serial{}, host_Y);
    weft::inner_products(host_X, host_Y, host_C);
    weft::linear_combinations(-2, host_X, host_C, 1, host_Z);
    const Dense x = matrix_of(host_X), y = matrix_of(host_Y), c = matrix_of(host_C);
    EXPECT_LT((c - x.adjoint() * y).norm(), eps<T> * x.norm() * y.norm());
    EXPECT_LT((matrix_of(host_Z) - (y - Exact(2) * (x * c))).norm(),
              4 * eps<T> * x.norm() * c.norm());

    for (const weft::Layout layout : layouts) {
      const auto X = weft::copy_to(space(), host_X, layout);
      auto Y = weft::copy_to(space(), host_Y, layout);
      Array<2, T> C(space(), {p, q}, layout);
      weft::inner_products(X, Y, C);
      weft::linear_combinations(-2, X, C, 1, Y);
      EXPECT_TRUE(same_bits(by_rows(C), by_rows(host_C)));
      EXPECT_TRUE(same_bits(by_rows(Y), by_rows(host_Z)));
    }
  }
}

TEST(TallInnerProducts, FollowTheirOrder) {
  constexpr int n = 3 * 2048 + 50;
  const auto x = random_values(n, 1);
  double expected = 0;
  for (int first = 0; first < n; first += 2048) {
    double lanes[8]{};
    for (int i = first; i < std::min(first + 2048, n); ++i)
      lanes[i % 8] = std::fma(x[i], x[i], lanes[i % 8]);
    for (int gap = 1; gap < 8; gap *= 2) {
      for (int lane = 0; lane < 8; lane += 2 * gap) lanes[lane] += lanes[lane + gap];
    }
    expected += lanes[0];
  }
  const auto X = array_of<2>({n, 1}, x);
  Array<2> C(space(), {1, 1});
  weft::inner_products(X, X, C);
  EXPECT_THAT(by_rows(C), ElementsAre(expected));
}

TEST(TallCombinations, MayOverwriteTheFirstColumnsOfX) {
  for (const weft::Layout layout : layouts) {
    auto X = weft::copy_to(space(), random_array<double, 2>({1000, 9}, 1), layout);
    const auto C = random_array<double, 2>({9, 5}, 2);
    Array<2> expected(space(), {1000, 5});
    weft::linear_combinations(X, C, expected);
    const auto first = X.view().slice(weft::all, weft::Slice{0, 5});
    weft::linear_combinations(X, C, first);
    EXPECT_TRUE(same_bits(by_rows(first), by_rows(expected)));
    EXPECT_ERROR(weft::linear_combinations(X, C, X.view().slice(weft::all, weft::Slice{1, 5})),
                 ArgumentError, "Y overlaps X");
  }
}

TYPED_TEST(Tall, ColumnNormsHaveTheBitsOfNorm2) {
  using T = TypeParam;
  using R = weft::RealOf<T>;
  for (const weft::Layout layout : layouts) {
    auto X = weft::copy_to(space(), random_array<T, 2>({700, 11}, 1), layout);
    weft::scale(std::numeric_limits<R>::max() / 0x1p20, X.view().slice(weft::all, 2));
    weft::scale(std::numeric_limits<R>::min(), X.view().slice(weft::all, 10));
    Vector<R> norms(space(), 11);
    weft::column_norms(X, norms);
    std::vector<R> expected(11);
    for (int j = 0; j < 11; ++j) expected[j] = weft::norm2(X.view().slice(weft::all, j));
    EXPECT_TRUE(same_bits(to_host(norms), expected));
  }
}

TYPED_TEST(Tall, OrthonormalisationSurvivesDependentColumns) {
  using T = TypeParam;
  const std::pair<int, int> sizes[] = {{1, 1}, {20, 20}, {4200, 12}, {600, 64}};
  for (const auto& [n, p] : sizes) {
    SCOPED_TRACE(n);
    // Monomials are dependent to working precision, and the last column repeats the first.
    const Dense powers = Dense::of(n, p, [rows = n, cols = p](int i, int j) {
      return std::polar(std::pow((i + 1.0L) / rows, j % std::max(cols - 1, 1)), 0.3L * (j % 2));
    });
    auto X = array_of<T>(powers, weft::Layout::column_major);
    const Dense x = matrix_of(X);
    auto expected = weft::copy_to(weft::Serial{}, X, weft::Layout::row_major);
    Array<2, T> R(space(), {p, p});
    weft::orthonormalise(X, R);
    const Dense q = matrix_of(X), r = matrix_of(R);
    EXPECT_LT(loss_of_orthogonality<T>(q), 8);
    EXPECT_LT((q * r - x).norm(), 32 * eps<T> * x.norm());
    EXPECT_EQ(r.adjoint().lower().values, r.adjoint().values);
    weft::orthonormalise(expected);
    EXPECT_TRUE(same_bits(by_rows(X), by_rows(expected)));
  }
}

TEST(TallBlocks, MayBeEmptyButMustAgree) {
  auto C = random_array<double, 2>({2, 2}, 1);
  Array<2> none(space(), {0, 2}), X(space(), {5, 2}), wide(space(), {300, 257});
  weft::inner_products(none, none, C);
  EXPECT_THAT(by_rows(C), Each(0));
  weft::fill(X, nan);
  weft::linear_combinations(Array<2>(space(), {5, 0}), none, X);
  EXPECT_THAT(by_rows(X), Each(0));
  EXPECT_ERROR(weft::inner_products(X, none, C), DimensionError, "Y is 0 x 2, but must be 5 x 2");
  EXPECT_ERROR(weft::orthonormalise(none), DimensionError, "at least as many rows");
  EXPECT_ERROR(weft::orthonormalise(wide), LimitError, "the most is 256");
}

}  // namespace
}  // namespace test
