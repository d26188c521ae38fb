// Complex numbers, launch sizes, and the test for overlap.
#include <complex>
#include <set>

#include "support/support.hpp"

namespace test {
namespace {

static_assert(sizeof(Z) == sizeof(std::complex<double>) && alignof(Z) == alignof(double));

TEST(Complex, AgreesWithLongDoubleArithmetic) {
  const auto values = random_values<Z>(2000, 1);
  for (std::size_t i = 0; i < values.size(); i += 2) {
    const auto wide = [](Z z) { return std::complex<long double>(z.real(), z.imag()); };
    const Z a = values[i], b = values[i + 1];
    EXPECT_LT(std::abs(wide(a * b) / (wide(a) * wide(b)) - 1.0L), 1e-15);
    EXPECT_LT(std::abs(wide(a / b) / (wide(a) / wide(b)) - 1.0L), 1e-15);
    EXPECT_DOUBLE_EQ(abs(a), static_cast<double>(std::abs(wide(a))));
  }
}

TEST(Complex, DivisionAndModulusKeepTheirRange) {
  EXPECT_DOUBLE_EQ(abs(Z(3e300, 4e300)), 5e300);
  EXPECT_DOUBLE_EQ(abs(Z(3e-300, -4e-300)), 5e-300);
  EXPECT_EQ(Z(1e-300, 1e-300) / Z(1e-300, -1e-300), Z(0, 1));
  EXPECT_EQ(Z(0x1p1023, 0x1p1023) / Z(0x1p1023, 0x1p1023), Z(1, 0));
  EXPECT_EQ(Z(0x1p1023, 0) / Z(0x1p1023, 0x1p1023), Z(0.5, -0.5));
}

constexpr std::pair<std::int64_t, int> sized(std::int64_t n, std::int64_t max_blocks, int most) {
  std::int64_t blocks = -1;
  int threads = -1;
  weft::getNumBlocksAndThreads(n, max_blocks, most, blocks, threads);
  return {blocks, threads};
}
static_assert(sized(513, 64, 256).first == 2);

TEST(LaunchSize, FollowsItsDefinition) {
  using testing::Pair;
  constexpr auto huge = std::numeric_limits<std::int64_t>::max();
  EXPECT_THAT(sized(0, 64, 256), Pair(0, 0));
  EXPECT_THAT(sized(1, 64, 256), Pair(1, 1));
  EXPECT_THAT(sized(3, 64, 256), Pair(1, 2));
  EXPECT_THAT(sized(100, 64, 256), Pair(1, 64));
  EXPECT_THAT(sized(511, 64, 256), Pair(1, 256));
  EXPECT_THAT(sized(512, 64, 256), Pair(1, 256));
  EXPECT_THAT(sized(1400, 64, 768), Pair(1, 768));
  EXPECT_THAT(sized(1 << 20, 64, 256), Pair(64, 256));
  EXPECT_THAT(sized(std::int64_t{1} << 33, huge, 256), Pair(1 << 24, 256));
  EXPECT_THAT(sized(huge, huge, 256), Pair(2147483647, 256));
  EXPECT_ERROR(sized(-1, 64, 256), ArgumentError, "n is -1");
  EXPECT_ERROR(sized(1, 0, 256), ArgumentError, "max_blocks 0");
  EXPECT_EQ(weft::div_up(huge, 2), std::int64_t{1} << 62);
}

TEST(Overlap, AgreesWithComparingEveryByte) {
  std::mt19937 engine(2);
  const std::vector<char> memory(1000);
  for (int trial = 0; trial < 20000; ++trial) {
    std::set<const char*> seen;
    bool shared = false;
    const auto draw = [&] {
      const int element = 1 << engine() % 3;
      const weft::detail::Footprint run{&memory[engine() % 40], int(engine() % 9),
                                        element * std::int64_t(1 + engine() % 7), element};
      for (int i = 0; i < run.size * element; ++i) {
        const char* byte = static_cast<const char*>(run.data) + i / element * run.stride_bytes;
        shared = !seen.insert(byte + i % element).second || shared;
      }
      return run;
    };
    const auto a = draw();
    const auto b = draw();
    ASSERT_EQ(weft::detail::overlap(a, b), shared) << trial;
  }
}

}  // namespace
}  // namespace test
