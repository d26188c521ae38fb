#include <tuple>

#include "support/matrices.hpp"
#include "support/order.hpp"

namespace test {
namespace {

TEST(Spmv, ZeroBetaOverwritesNaN) {
  const auto A = csr_from_dense({{2, 0}, {0, 0}, {1, 3}});
  auto y = vector_of({nan, inf, nan});
  weft::spmv(1.0, A, vector_of({1, 2}), 0.0, y);
  EXPECT_THAT(to_host(y), ElementsAre(2, 0, 7));

  weft::fill(y, nan);
  weft::spmv(weft::Scalar<double, Space>(space(), 2), A, vector_of({1, 2}),
             weft::Scalar<double, Space>(space()), y);
  EXPECT_THAT(to_host(y), ElementsAre(4, 0, 14));
}

TEST(Spmv, WithNoEntriesScalesY) {
  const auto offsets = vector_of<int>({0, 0, 0, 0});
  for (const int* pointer : {offsets.data(), static_cast<const int*>(nullptr)}) {
    const weft::CsrView<const double, Space> A(space(), 3, 2, 0, pointer, nullptr, nullptr);
    weft::validate(A);
    auto y = vector_of({4, 6, 8});
    weft::spmv(1, A, vector_of({1, 1}), 0.5, y);
    EXPECT_THAT(to_host(y), ElementsAre(2, 3, 4));
    weft::spmv(weft::copy_to(space(), A), vector_of({1, 1}), y);
    EXPECT_THAT(to_host(y), ElementsAre(0, 0, 0));
  }
}

TEST(Spmv, ZeroExtentsAreValid) {
  using Csr = weft::CsrMatrix<double, Space>;
  Vector<> none(space());
  auto y = vector_of({1, 2, 3});
  weft::spmv(Csr(space(), 0, 0), none, none);
  weft::spmv(Csr(space(), 0, 3), y, none);
  weft::spmv(1, Csr(space(), 3, 0), none, 2, y);
  EXPECT_THAT(to_host(y), ElementsAre(2, 4, 6));
}

TEST(Spmv, AnInfinityReachesOnlyRowsThatStoreItsColumn) {
  Vector<> y(space(), 3);
  weft::spmv(csr_from_dense({{1, 1, 0}, {0, 0, 2}, {0, 0, 0}}), vector_of({inf, 1, 3}), y);
  EXPECT_THAT(to_host(y), ElementsAre(inf, 6, 0));
}

TEST(Spmv, WritesAnOutputAlignedToItsElementOnly) {
  const auto A = tridiagonal(5, 0.0, [](int) { return 2.0; }, 0.0).on_space();
  auto y = vector_of({-1, -1, -1, -1, -1, -1, -1});
  weft::spmv(A, vector_of({1, 2, 3, 4, 5}), y.view().slice(1, 5));
  EXPECT_THAT(to_host(y), ElementsAre(-1, 2, 4, 6, 8, 10, -1));
}

TEST(Spmv, FollowsStrides) {
  const auto x = vector_of({1, 99, 2, 99});
  auto y = vector_of({0, -7, 0, -7});
  weft::spmv(csr_from_dense({{1, 2}, {0, 3}}), x.view().slice(0, 2, 2), y.view().slice(0, 2, 2));
  EXPECT_THAT(to_host(y), ElementsAre(5, -7, 6, -7));
}

TEST(Spmv, ConjugatesNothing) {
  Vector<Z> y(space(), 2);
  weft::spmv(csr_from_dense<Z>({{{1, 2}, {0, 3}}, {0, 4}}), vector_of<Z>({1, {0, 1}}), y);
  EXPECT_THAT(to_host(y), ElementsAre(Z(-2, 2), Z(0, 4)));
}

TEST(Spmv, RefusesOtherSizesAndOverlap) {
  auto A = csr_from_dense({{1, 0}, {0, 3}});
  auto x = vector_of({1, 2});
  Vector<> three(space(), 3);
  EXPECT_ERROR(weft::spmv(A, three, x), DimensionError, "spmv: A is 2 x 2, but x has 3 elements");
  EXPECT_ERROR(weft::spmv(A, x, three), DimensionError, "but y has 3 elements");
  EXPECT_ERROR(weft::spmv(A, x, x), ArgumentError, "y overlaps x");
  EXPECT_ERROR(weft::spmv(A, x, A.values()), ArgumentError, "y overlaps A's values");
}

/// Each row must have the bits of the documented sum of its products.
template <class T = double, class Index = std::int32_t, class Offset = Index>
void expect_documented_bits(const std::vector<int>& lengths) {
  constexpr int cols = 5003;
  const auto a = random_csr<T, Index, Offset>(lengths, cols, 13);
  const auto x = random_values<T>(cols, 14);
  const auto before = random_values<T>(a.rows(), 15);
  const auto factors = random_values<T>(2, 16);
  std::vector<T> expected;
  std::vector<T> products;
  for (std::int64_t i = 0; i < a.rows(); ++i) {
    products.clear();
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      products.push_back(a.values[k] * x[a.columns[k]]);
    }
    expected.push_back(factors[0] * documented_sum(products) + factors[1] * before[i]);
  }

  const auto A = a.on_space();
  // The second product shows that the first left its scratch memory fit for use.
  for (int round = 0; round < 2; ++round) {
    auto y = on_space(before);
    weft::spmv(factors[0], A, on_space(x), factors[1], y);
    EXPECT_TRUE(same_bits(to_host(y), expected));
  }
}

/// Mostly short rows, with some of every awkward length up to `longest`.
std::vector<int> mixed_lengths(int rows, int longest) {
  std::mt19937 engine(17);
  std::vector<int> lengths;
  for (int i = 0; i < rows; ++i) {
    const int awkward = awkward_sizes[engine() % awkward_sizes.size()];
    lengths.push_back(engine() % 8 == 0 && awkward <= longest ? awkward : int(engine() % 12));
  }
  return lengths;
}

template <class T>
class SpmvOf : public testing::Test {};
TYPED_TEST_SUITE(SpmvOf, ValueTypes);

TYPED_TEST(SpmvOf, MixedRowsHaveTheDocumentedBitsWithEveryIndexPair) {
  const auto lengths = mixed_lengths(600, 9999);
  expect_documented_bits<TypeParam>(lengths);
  expect_documented_bits<TypeParam, std::int32_t, std::int64_t>(lengths);
  expect_documented_bits<TypeParam, std::int64_t, std::int64_t>(lengths);
}

TEST(Spmv, EqualRowsOfEachAwkwardLength) {
  for (const int length : {1, 7, 128, 129, 256, 257, 1759, 1760, 1761, 2049}) {
    SCOPED_TRACE(length);
    expect_documented_bits(std::vector<int>(40000 / length, length));
  }
}

TEST(Spmv, OneRowOfMillionsAmongEmptyOnes) {
  std::vector<int> lengths(100'000);
  lengths[60'000] = 2'500'001;
  lengths[60'001] = 70'000;
  expect_documented_bits(lengths);
  expect_documented_bits({1'300'000});
}

TEST(Spmv, MixedRowsPastSeveralWavesOfBlocks) {
  expect_documented_bits(mixed_lengths(25000, 16385));
}

}  // namespace
}  // namespace test
