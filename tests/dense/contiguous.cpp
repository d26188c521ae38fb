// Contiguous real vectors have SIMD kernels on the host. These tests run again at each level.
#include <cmath>

#include "support/order.hpp"
#include "support/support.hpp"

namespace test {
namespace {

template <class T>
struct Contiguous : testing::Test {};
using RealTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(Contiguous, RealTypes);

TYPED_TEST(Contiguous, DotAndNormKeepTheOrderAtAnyAlignment) {
  using T = TypeParam;
  for (const int n : awkward_sizes) {
    const int skip = n % 7;
    const auto hx = random_values<T>(n + skip, 1);
    const auto hy = random_values<T>(n, 2);
    std::vector<T> products(n), squares(n);
    for (int i = 0; i < n; ++i) {
      products[i] = hx[skip + i] * hy[i];
      squares[i] = hx[skip + i] * hx[skip + i];
    }
    const auto whole = on_space(hx);
    const auto x = whole.view().slice(skip, n);
    EXPECT_TRUE(same_bits(weft::dot(x, on_space(hy)), documented_sum(products))) << n;
    EXPECT_TRUE(same_bits(weft::norm2(x), std::sqrt(documented_sum(squares)))) << n;
  }
}

TYPED_TEST(Contiguous, AxpbyRoundsEachProductAndStaysInsideItsOutput) {
  using T = TypeParam;
  const T a = T{1} / 3;
  const T b = T{-1} / 7;
  for (const int n : awkward_sizes) {
    const int skip = 1 + n % 7;
    const auto hx = random_values<T>(n, 3);
    auto expected = random_values<T>(n + 2 * skip, 4);
    auto whole = on_space(expected);
    for (int i = 0; i < n; ++i) {
      const volatile T ax = a * hx[i];
      const volatile T by = b * expected[skip + i];
      expected[skip + i] = ax + by;
    }
    weft::axpby(a, on_space(hx), b, whole.view().slice(skip, n));
    EXPECT_TRUE(same_bits(to_host(whole), expected)) << n;
  }
}

}  // namespace
}  // namespace test
