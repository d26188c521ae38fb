#include "support/tuned.hpp"

namespace test {
namespace {

template <class T>
class LargeSpmv : public testing::Test {};
TYPED_TEST_SUITE(LargeSpmv, ValueTypes);

// Past a few waves of blocks, a kernel of its own joins the rows that cross tiles.
TYPED_TEST(LargeSpmv, HasTheBitsOfSerial) {
  using T = TypeParam;
  const auto length = [](int row) {
    return row % 9999 == 0 ? 600'000 + row : row % 100 < 90 ? row % 31 : row * 7 % 4000;
  };
  const auto a = patterned<T>(29'998, 700'000, length, [](int row, int k) { return row * 13 + k; });
  const auto expected = seeded_product<T>(a.view());
  EXPECT_TRUE(same_bits(seeded_product<T>(a.on_space()), expected));
  EXPECT_TRUE(
      same_bits(seeded_product<T>(weft::tune(a.on_space(), {.expected_products = 0})), expected));
}

}  // namespace
}  // namespace test
