#include <weft/impl/serial/simd/dispatch.hpp>

#include "support/support.hpp"

namespace test {
namespace {

using weft::detail::simd::capped;
using weft::detail::simd::Level;

TEST(SimdLevel, ACapLowersItAndNeverRaisesIt) {
  EXPECT_EQ(capped(Level::avx512, nullptr), Level::avx512);
  EXPECT_EQ(capped(Level::avx512, ""), Level::avx512);
  EXPECT_EQ(capped(Level::avx512, "avx2"), Level::avx2);
  EXPECT_EQ(capped(Level::avx2, "portable"), Level::portable);
  EXPECT_EQ(capped(Level::avx2, "avx512"), Level::avx2);
  EXPECT_EQ(capped(Level::portable, "avx2"), Level::portable);
}

TEST(SimdLevel, AnUnknownCapIsRefused) {
  EXPECT_ERROR(capped(Level::avx2, "sse"), ArgumentError,
               "WEFT_SIMD is \"sse\", but must be portable, avx2 or avx512");
}

}  // namespace
}  // namespace test
