#include "support/matrices.hpp"

namespace test {
namespace {

TEST(EntryLimit, AProductThatOutgrowsTheMemoryIsRefused) {
  const auto column =
      random_csr<double, int, std::int64_t>(std::vector(1'000'000, 1), 1, 1).on_space();
  EXPECT_ERROR(weft::spgemm(column, weft::transpose(column)), OutOfMemoryError,
               "spgemm: the result has at least 1000000000000 entries of 12 bytes");
}

}  // namespace
}  // namespace test
