#include <weft/batched/products.hpp>

#include "support/dense.hpp"

namespace test {
namespace {

template <class T>
class BatchedProducts : public testing::Test {};
TYPED_TEST_SUITE(BatchedProducts, ValueTypes);

TYPED_TEST(BatchedProducts, HaveSmallErrorsAndTheBitsOfSerial) {
  using T = TypeParam;
  const weft::Indices<3> shapes[] = {{1, 1, 1},  {3, 5, 2},    {4, 4, 4},
                                     {7, 3, 13}, {33, 32, 35}, {128, 128, 5}};
  const T alpha = rounded<T>({0.5, 2}), beta = rounded<T>({-3, 0});
  for (const auto& shape : shapes) {
    const auto [m, k, n] = shape.at;
    const std::int64_t count = m < 10 ? 19 : 2;
    const auto A = random_array<T, 3>({count, k, m}, 1), B = random_array<T, 3>({count, k, n}, 2);
    auto C = random_array<T, 3>({count, m, n}, 3);
    const auto a = matrices_of(A), b = matrices_of(B), before = matrices_of(C);
    auto expected = weft::copy_to(weft::Serial{}, C, weft::Layout::column_major);
    weft::batched_gemm(alpha, weft::each_adjoint(A), B, beta, C);
    const auto c = matrices_of(C);
    for (int s = 0; s < count; ++s) {
      EXPECT_LT((c[s] - exact(alpha) * (a[s].adjoint() * b[s]) - exact(beta) * before[s]).norm(),
                8 * eps<T> * (a[s].norm() * b[s].norm() + before[s].norm()));
    }
    const auto host_A = weft::copy_to(weft::Serial{}, A, weft::Layout::column_major);
    weft::batched_gemm(alpha, weft::each_adjoint(host_A), weft::copy_to(weft::Serial{}, B), beta,
                       expected);
    EXPECT_TRUE(same_bits(by_rows(C), by_rows(expected))) << m;
  }
}

TEST(BatchedGemv, TakesASharedMatrixAndAScalarAndOverwritesNan) {
  const auto A = array_of<2>({3, 2}, std::vector<double>{1, 2, 3, 4, 5, 6});
  const auto x = array_of<2>({2, 2}, std::vector<double>{1, 0, 1, -1});
  auto y = array_of<2>({2, 3}, std::vector(6, nan));
  weft::batched_gemv(A, x, y);
  EXPECT_THAT(by_rows(y), ElementsAre(1, 3, 5, -1, -1, -1));

  auto z = weft::copy_to(space(), x);
  weft::Scalar<double, Space> two(space());
  weft::sum(vector_of({1, 1}), two);
  weft::batched_gemv(two, A.view().adjoint(), y, 1, z);
  EXPECT_THAT(by_rows(z), ElementsAre(71, 88, -17, -25));
}

TEST(BatchedGemm, RoundsEachTermOnce) {
  const auto a = array_of<3>({1, 1, 2}, std::vector{-1.0, 1 + 0x1p-30});
  const auto b = array_of<3>({1, 1, 2}, std::vector{1.0, 1 - 0x1p-30});
  Array<3> c(space(), {1, 1, 1});
  weft::batched_gemm(a, weft::each_transposed(b), c);
  EXPECT_THAT(by_rows(c), ElementsAre(-0x1p-60));
}

TEST(BatchedGemm, RefusesBadOperandsAndTakesNoTerms) {
  Array<3> A(space(), {2, 3, 3}), B(space(), {2, 4, 3});
  auto C = random_array<double, 3>({2, 3, 3}, 1);
  EXPECT_ERROR(weft::batched_gemm(A, B, C), DimensionError, "A is 2 x 3 x 3, so B needs 3 x 3");
  EXPECT_ERROR(weft::batched_gemm(A, C, C), ArgumentError, "C overlaps B");
  weft::batched_gemm(Array<3>(space(), {2, 3, 0}), Array<3>(space(), {2, 0, 3}), C);
  EXPECT_THAT(by_rows(C), Each(0));
}

}  // namespace
}  // namespace test
