// The greedy colouring, as Gauss-Seidel reports it.
#include <vector>

#include "support/physical.hpp"

namespace test {
namespace {

TEST(Colours, AGridOfFivePointsIsRedAndBlack) {
  EXPECT_EQ(weft::SymmetricGaussSeidel(five_point(17).on_space()).colours(), 2);
}

TEST(Colours, ALinkInOneDirectionPartsTwoRows) {
  EXPECT_EQ(weft::SymmetricGaussSeidel(csr_from_dense({{1, 1}, {0, 1}})).colours(), 2);
  EXPECT_EQ(weft::SymmetricGaussSeidel(csr_from_dense({{1, 0}, {0, 1}})).colours(), 1);
}

TEST(Colours, MayBeMoreThanAWordHasBits) {
  const std::vector dense(70, std::vector(70, 1.0));
  EXPECT_EQ(weft::SymmetricGaussSeidel(csr_from_dense(dense)).colours(), 70);
}

}  // namespace
}  // namespace test
