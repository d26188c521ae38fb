// The suite meets only the widest instruction set of the machine. This meets the others too.
#include <utility>

#include <weft/impl/serial/dense/farthest_pair.hpp>

#include "support/points.hpp"

namespace test {
namespace {

using weft::detail::serial::Simd;

template <class T>
class FarthestPairSimd : public testing::Test {};
TYPED_TEST_SUITE(FarthestPairSimd, PointTypes);

TYPED_TEST(FarthestPairSimd, EveryInstructionSetMatchesBruteForce) {
  for (const auto& [n, d] : {std::pair{2, 1}, {801, 5}, {133, 70}, {37, 2051}, {3, 200'001}}) {
    const auto points = random_points<TypeParam>(n, d, d);
    const auto expected = farthest_by_brute_force(points);
    for (const Simd simd : {Simd::portable, Simd::avx2, Simd::avx512_vnni}) {
      if (simd > weft::detail::serial::widest_simd()) break;
      EXPECT_EQ(weft::detail::serial::farthest_in_share(points.view(), 0, 1, simd), expected)
          << n << " x " << d << " with instruction set " << static_cast<int>(simd);
    }
  }
}

}  // namespace
}  // namespace test
